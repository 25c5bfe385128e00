import type { TargetConventions, Triple } from "mirlit/target";
import {
  keepsFramePointer,
  mangling,
  needsBasePointer,
  numbered,
  pointerBits,
  prefixed,
} from "../common-conventions.ts";

const MIXED_POINTERS = "p270:32:32-p271:32:32-p272:64:64";
const ALWAYS_RESERVED = [..."RSP RIP SSP FPCW FPSW MXCSR CS SS DS ES FS GS".split(" "), ...numbered("ST", 0, 7)];

function is64Bit({ architecture }: Triple): boolean {
  return architecture.includes("64");
}

function dataLayout(triple: Triple): string {
  const { os, environment, isDarwin, objectFormat } = triple;
  if (is64Bit(triple)) {
    const pointers = environment.endsWith("x32") || os === "nacl" ? "p:32:32-" : "";
    return `e-${mangling(triple)}-${pointers}${MIXED_POINTERS}-i64:64-i128:128-f80:128-n8:16:32:64-S128`;
  }
  const start = `e-${objectFormat === "coff" ? "m:x" : mangling(triple)}-p:32:32-${MIXED_POINTERS}`;
  const longDouble = `f80:${isDarwin || environment === "msvc" ? 128 : 32}`;
  if (os === "elfiamcu") return `${start}-i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32`;
  if (os === "windows") return `${start}-i64:64-i128:128-${longDouble}-n8:16:32-a:0:32-S32`;
  return `${start}-i128:128-f64:32:64-${longDouble}-n8:16:32-S128`;
}

export default {
  dataLayout,
  relocationModel(triple, asked) {
    const { isDarwin, os } = triple;
    if (is64Bit(triple)) {
      return isDarwin || asked === "dynamic-no-pic" ? "pic" : (asked ?? (os === "windows" ? "pic" : "static"));
    }
    if (isDarwin) return asked ?? "dynamic-no-pic";
    return !asked || asked === "dynamic-no-pic" ? "static" : asked;
  },
  functionAlignment: ({ attributes }) => (attributes.has("optsize") ? 1 : 16),
  operandFlags: {
    direct: [
      ...prefixed("x86-", "got-absolute-address pic-base-offset got gotoff gotpcrel gotpcrel-norelax plt tlsgd tlsld"),
      ...prefixed("x86-", "tlsldm gottpoff indntpoff tpoff dtpoff ntpoff gotntpoff dllimport darwin-nonlazy"),
      ...prefixed("x86-", "darwin-nonlazy-pic-base tlvp tlvp-pic-base secrel coffstub"),
    ],
  },
  memoryFlags: [],
  targetIndices: [],
  stackIds: [],
  functionInfo: () => ({ amxProgModel: { initial: "None" } }),
  callFrame: { setup: prefixed("ADJCALLSTACKDOWN", "32 64"), destroy: prefixed("ADJCALLSTACKUP", "32 64") },
  reservedRegisters(fn) {
    const { subtarget } = fn;
    const isWide = is64Bit(subtarget.triple);
    const vectorCount = !isWide ? 8 : subtarget.has("avx512f") ? 32 : 16;
    const generalCount = !isWide ? 8 : subtarget.has("egpr") ? 32 : 16;
    return [
      ...ALWAYS_RESERVED,
      ...(keepsFramePointer(fn) ? ["RBP"] : []),
      ...(needsBasePointer(fn) ? [isWide ? "RBX" : "RSI"] : []),
      ...numbered("XMM", vectorCount, 31),
      ...numbered("R", generalCount, 31),
    ];
  },
  vectorIndexBits: pointerBits,
} satisfies TargetConventions;
