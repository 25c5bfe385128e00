import type { TargetConventions, Triple } from "mirlit/target";
import {
  keepsFramePointer,
  mangling,
  needsBasePointer,
  numbered,
  prefixed,
  reservedByFeatures,
} from "../common-conventions.ts";

const ALWAYS_RESERVED = ["SP", "PC", "FPSCR", "APSR_NZCV", "ZR"];
const CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le al".split(" ");

function defaultAbi({ architecture, objectFormat, environment, os }: Triple, cpu: string): string {
  if (objectFormat !== "macho") return os === "netbsd" && !environment.includes("eabi") ? "apcs" : "aapcs";
  const isMicrocontroller = /v[\d.]+e?m/.test(architecture) || cpu.startsWith("cortex-m");
  if (environment === "eabi" || os === "unknown" || isMicrocontroller) return "aapcs";
  return architecture.endsWith("v7k") ? "aapcs16" : "apcs";
}

function dataLayout(triple: Triple, asked: string, cpu: string): string {
  const abi = asked || defaultAbi(triple, cpu);
  const start = `${triple.architecture.includes("eb") ? "E" : "e"}-${mangling(triple)}-p:32:32-Fi8`;
  if (abi.startsWith("apcs")) return `${start}-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32`;
  if (abi === "aapcs16") return `${start}-i64:64-a:0:32-n32-S128`;
  return `${start}-i64:64-v128:64:128-a:0:32-n32-S${triple.os === "nacl" ? 128 : 64}`;
}

export default {
  dataLayout,
  relocationModel({ objectFormat, isDarwin }, asked) {
    if (!asked) return objectFormat === "macho" ? "pic" : "static";
    return asked === "dynamic-no-pic" && !isDarwin ? "static" : asked;
  },
  functionAlignment: ({ subtarget }) => (subtarget.has("thumb-mode") ? 2 : 4),
  operandFlags: {
    direct: prefixed("arm-", "lo16 hi16 lo-0-7 hi-0-7 lo-8-15 hi-8-15"),
    bitmask: prefixed("arm-", "coffstub got sbrel dllimport secrel nonlazy"),
  },
  memoryFlags: [],
  targetIndices: [],
  stackIds: [],
  functionInfo: () => ({ isLRSpilled: { initial: false } }),
  operandComment({ operands, descriptor }, index) {
    const operand = operands[index];
    if (operand.kind !== "immediate" || !descriptor.flags.isPredicable) return undefined;
    const isCondition = descriptor.operands.findIndex((each) => each.isPredicate) === index;
    return isCondition ? `CC::${CONDITIONS[Number(operand.value)] ?? "und"}` : undefined;
  },
  callFrame: { setup: ["ADJCALLSTACKDOWN", "tADJCALLSTACKDOWN"], destroy: ["ADJCALLSTACKUP", "tADJCALLSTACKUP"] },
  reservedRegisters(fn) {
    const { subtarget } = fn;
    const { isDarwin, os } = subtarget.triple;
    const framePointer = isDarwin || (os !== "windows" && subtarget.has("thumb-mode")) ? "R7" : "R11";
    return [
      ...ALWAYS_RESERVED,
      ...reservedByFeatures(fn),
      ...(keepsFramePointer(fn) ? [framePointer] : []),
      ...(needsBasePointer(fn) ? ["R6"] : []),
      ...(subtarget.has("d32") ? [] : numbered("D", 16, 31)),
    ];
  },
  vectorIndexBits: () => 32,
} satisfies TargetConventions;
