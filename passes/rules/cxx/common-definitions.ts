// The methods and constants that every target has, in the form of TargetConditions.definitions.

/** Each of these leads from one part of the compiler's state to another, and all parts are one to us. */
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
  "getTargetTriple",
  "getFrameLowering",
  "getMachineFunction",
]);

function enumerators(prefix: string, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name, index) => [`${prefix}::${name}`, String(index)]));
}

/** An llc option as an enumeration. The first of each pair is the option's value, and `fallback` holds if none is given. */
function choice(option: string, pairs: Readonly<Record<string, string>>, fallback: string): string {
  return Object.entries(pairs).reduceRight(
    (rest, [value, name]) => `setting("${option}", "${value}") ? ${name} : ${rest}`,
    fallback,
  );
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

  ...enumerators("CodeModel", ["Tiny", "Small", "Kernel", "Medium", "Large"]),
  getCodeModel: choice(
    "code-model",
    { tiny: "CodeModel::Tiny", kernel: "CodeModel::Kernel", medium: "CodeModel::Medium", large: "CodeModel::Large" },
    "CodeModel::Small",
  ),
  ...enumerators("Reloc", ["Static", "PIC_", "DynamicNoPIC", "ROPI", "RWPI", "ROPI_RWPI"]),
  getRelocationModel: choice(
    "relocation-model",
    {
      pic: "Reloc::PIC_",
      "dynamic-no-pic": "Reloc::DynamicNoPIC",
      ropi: "Reloc::ROPI",
      rwpi: "Reloc::RWPI",
      "ropi-rwpi": "Reloc::ROPI_RWPI",
    },
    "Reloc::Static",
  ),
  isPositionIndependent: 'setting("relocation-model", "pic")',
  ...enumerators("FPOpFusion", ["Fast", "Standard", "Strict"]),
  AllowFPOpFusion: choice(
    "fp-contract",
    { fast: "FPOpFusion::Fast", off: "FPOpFusion::Strict" },
    "FPOpFusion::Standard",
  ),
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
