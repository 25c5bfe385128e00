import {
  FRAME_DEFAULTS,
  type Instruction,
  type MachineFunction,
  type TargetConventions,
  type Triple,
} from "mirlit/target";
import {
  CALL_FRAME,
  keepsFramePointer,
  measureCallFrames,
  needsBasePointer,
  numbered,
  prefixed,
  reservedByFeatures,
} from "../common-conventions.ts";

const WINDOWS_POINTERS = "p270:32:32-p271:32:32-p272:64:64";
const ALWAYS_RESERVED = ["SP", "XZR", "VG", "FPCR", "FPMR", "FPSR"];
const RESERVED_WITH_FEATURE = { sve: "FFR", sme: "ZA", sme2: "ZT0" };
const RESERVED_FOR_ARM64EC = ["X13", "X14", "X23", "X24", "X28", ...numbered("B", 16, 31)];

function dataLayout({ architecture, objectFormat, environment }: Triple): string {
  const rest = "i64:64-i128:128-n32:64-S128-Fn32";
  if (objectFormat === "coff") return `e-m:w-${WINDOWS_POINTERS}-p:64:64-i32:32-${rest}`;
  if (objectFormat === "macho") {
    return `e-m:o-${architecture.endsWith("_32") ? "p:32:32-" : ""}${WINDOWS_POINTERS}-${rest}`;
  }
  const order = architecture.endsWith("_be") ? "E" : "e";
  const pointers = environment === "gnu_ilp32" ? "p:32:32-" : "";
  return `${order}-m:e-${pointers}${WINDOWS_POINTERS}-i8:8:32-i16:16:32-${rest}`;
}

function reservedRegisters(fn: MachineFunction): string[] {
  const { subtarget } = fn;
  const { isDarwin, os, environment, architecture } = subtarget.triple;
  const isDarwinOrWindows = isDarwin || os === "windows";
  return [
    ...ALWAYS_RESERVED,
    ...reservedByFeatures(fn),
    ...Object.entries(RESERVED_WITH_FEATURE).flatMap(([feature, name]) => (subtarget.has(feature) ? name : [])),
    ...(isDarwinOrWindows || keepsFramePointer(fn) ? ["FP"] : []),
    ...(isDarwinOrWindows || os === "fuchsia" || /^(android|ohos)/.test(environment) ? ["X18"] : []),
    ...(needsBasePointer(fn) ? ["X19"] : []),
    ...(fn.attributes.has("speculative_load_hardening") ? ["X16"] : []),
    ...(architecture === "arm64ec" ? RESERVED_FOR_ARM64EC : []),
  ];
}

/** The least and greatest offset of the scalar loads and stores, by addressing mode. */
const OFFSET_RANGES = [
  [/^((LDR|STR)\w+|PRFM)ui$/, 0n, 4095n],
  [/^(LDUR\w+i|STUR\w+i|PRFUMi|(LDR|STR)[BHSDQWX]+(pre|post))$/, -256n, 255n],
  [/^(LDN?P|STN?P)[SDQWX]+(i|pre|post)$/, -64n, 63n],
] as const;

function problemWith({ descriptor, operands, opcode, isGeneric }: Instruction): string | undefined {
  if (isGeneric || !(descriptor.flags.mayLoad || descriptor.flags.mayStore)) return undefined;
  const [base, offset] = operands.slice(descriptor.operands.length - 2);
  if (offset?.kind !== "immediate" || base.kind === "frameIndex") return undefined;
  const range = OFFSET_RANGES.find(([opcodes]) => opcodes.test(opcode));
  const fits = !range || (offset.value >= range[1] && offset.value <= range[2]);
  return fits ? undefined : "Unexpected immediate on load/store instruction";
}

export default {
  dataLayout,
  relocationModel({ isDarwin, os }, asked) {
    if (isDarwin || os === "windows") return "pic";
    return !asked || asked === "dynamic-no-pic" ? "static" : asked;
  },
  fallsBackAtO0: ({ architecture, environment, objectFormat }, codeModel) =>
    !architecture.endsWith("_32") &&
    environment !== "gnu_ilp32" &&
    !(codeModel === "large" && objectFormat === "macho"),
  functionAlignment: () => 4,
  operandFlags: {
    direct: prefixed("aarch64-", "page pageoff g3 g2 g1 g0 hi12"),
    bitmask: prefixed("aarch64-", "coffstub got nc s tls dllimport prel tagged arm64ec-callmangle"),
  },
  memoryFlags: prefixed("aarch64-", "suppress-pair strided-access"),
  targetIndices: [],
  stackIds: ["scalable-vector", "scalable-predicate-vector"],
  dwarfRegister(fn, register) {
    const { name } = fn.describe(register);
    const narrow = { FP: "W29", LR: "W30", SP: "WSP" }[name] ?? name.replace(/^X(?=\d)/, "W");
    return fn.physical(narrow.replace(/^[HSDQ](?=\d+$)/, "B"));
  },
  functionInfo: ({ attributes }) => ({
    hasRedZone: { initial: attributes.has("noredzone") ? false : undefined },
    stackSizeSVE: {},
    stackSizeZPR: {},
    stackSizePPR: {},
    hasStackFrame: {},
    hasStreamingModeChanges: {},
  }),
  callFrame: CALL_FRAME,
  afterReading(fn) {
    if (fn.frame.info.maxCallFrameSize === FRAME_DEFAULTS.maxCallFrameSize) measureCallFrames(fn);
  },
  reservedRegisters,
  problemWith,
  vectorIndexBits: () => 64,
} satisfies TargetConventions;
