// The methods and constants that every target has, in the form of TargetConditions.definitions.

/** Accessors such as `Subtarget->` and `MF.getFunction()`. They all yield one context object here. */
export const CONTEXT_NAMES: ReadonlySet<string> = new Set([
  "Subtarget",
  "STI",
  "MF",
  "TM",
  "CurDAG",
  "Options",
  "getSubtarget",
  "getFunction",
  "getInfo",
  "getTarget",
  "getDataLayout",
  "getProperties",
  "getParent",
  // Of an instruction.
  ".getParent",
  ".getMF",
  "getTargetTriple",
  "getFrameLowering",
  "getMachineFunction",
]);

const DEFAULT = "";

/** A C++ enumeration and the getter that reads it from an llc option. `values` has the option's value for each enumerator. */
function enumOption(getter: string, option: string, type: string, values: Record<string, string>): object {
  const names = Object.keys(values);
  const tests = names.map((name) => values[name] && `setting("${option}", "${values[name]}") ? ${type}::${name} : `);
  const code = `${tests.join("")}${type}::${names.find((name) => values[name] === DEFAULT)}`;
  return Object.fromEntries([...names.map((name, index) => [`${type}::${name}`, String(index)]), [getter, code]]);
}

function limits(width: number): [string, string][] {
  const [signed, unsigned] = width === 64 ? ["int64_t", "uint64_t"] : ["int", width === 32 ? "unsigned" : "int"];
  const half = 1n << BigInt(width - 1);
  return [
    [`INT${width}_MAX`, `${signed}(${half - 1n})`],
    [`INT${width}_MIN`, `${signed}(-${half - 1n} - 1)`],
    [`UINT${width}_MAX`, `${unsigned}(${half * 2n - 1n})`],
  ];
}

const os = (pattern: string): string => `triple("os", "${pattern}")`;
const DARWIN = os("darwin|macosx?|ios|tvos|watchos|xros|visionos|bridgeos|driverkit");

export const COMMON_DEFINITIONS: Readonly<Record<string, string>> = {
  hasOptSize: 'attribute("optsize") || attribute("minsize")',
  hasMinSize: 'attribute("minsize")',
  hasOptNone: 'attribute("optnone")',
  "shouldOptForSize(function)": "hasOptSize()",
  "hasFnAttribute(name)": "attribute(name)",
  "getModuleFlag(name)": "moduleFlag(name)",
  hasFailedISel: 'property("failedISel")',
  hasLegalized: 'property("legalized")',
  "hasProperty(name)": "property(name)",
  "MachineFunctionProperties::Property::FailedISel": '"failedISel"',
  "MachineFunctionProperties::Property::Legalized": '"legalized"',

  ...enumOption("getCodeModel", "code-model", "CodeModel", {
    Tiny: "tiny",
    Small: DEFAULT,
    Kernel: "kernel",
    Medium: "medium",
    Large: "large",
  }),
  ...enumOption("getRelocationModel", "relocation-model", "Reloc", {
    Static: DEFAULT,
    PIC_: "pic",
    DynamicNoPIC: "dynamic-no-pic",
    ROPI: "ropi",
    RWPI: "rwpi",
    ROPI_RWPI: "ropi-rwpi",
  }),
  isPositionIndependent: 'setting("relocation-model", "pic")',
  ...enumOption("AllowFPOpFusion", "fp-contract", "FPOpFusion", { Fast: "fast", Standard: DEFAULT, Strict: "off" }),
  NoNaNsFPMath: 'attribute("no-nans-fp-math", "true")',
  NoInfsFPMath: 'attribute("no-infs-fp-math", "true")',
  NoSignedZerosFPMath: 'attribute("no-signed-zeros-fp-math", "true")',
  UnsafeFPMath: 'attribute("unsafe-fp-math", "true")',
  HonorSignDependentRoundingFPMath: 'setting("enable-sign-dependent-rounding-fp-math", "true")',

  isTargetELF: 'triple("objectFormat", "elf")',
  isTargetMachO: 'triple("objectFormat", "macho")',
  isTargetCOFF: 'triple("objectFormat", "coff")',
  isTargetDarwin: DARWIN,
  isOSDarwin: DARWIN,
  isTargetWindows: os("windows"),
  isOSWindows: os("windows"),
  isTargetLinux: os("linux"),
  isTargetNaCl: os("nacl"),
  isBigEndian: "!isLittleEndian()",

  ...Object.fromEntries([1, 8, 16, 32, 64, 128].map((width) => [`MVT::i${width}`, String(width)])),
  ...Object.fromEntries([16, 32, 64].map((width) => [`MVT::f${width}`, String(-width)])),
  ...Object.fromEntries([8, 16, 32, 64].flatMap(limits)),
  INT_MAX: "INT32_MAX",
  INT_MIN: "INT32_MIN",
  UINT_MAX: "UINT32_MAX",
};
