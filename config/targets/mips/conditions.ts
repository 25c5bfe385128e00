import type { TargetConditions } from "mirlit/target";

const REVISIONS = ["", "r2", "r3", "r5", "r6"];
const NARROW = REVISIONS.map((revision) => `Mips32${revision}`);
const WIDE = ["Mips3", "Mips4", "Mips5", ...REVISIONS.map((revision) => `Mips64${revision}`)];

export default {
  enumerations: { MipsArchVersion: ["MipsDefault", "Mips1", "Mips2", ...NARROW, ...WIDE] },
  definitions: {
    version: "MipsArchVersion == MipsDefault ? Mips32 : MipsArchVersion",
    ...Object.fromEntries(["Mips1", "Mips2", ...WIDE].map((name) => [`has${name}`, `version() >= ${name}`])),
    // MIPS III to V rank above MIPS32 but do not include it. LLVM treats every MIPS64r2 as a MIPS32r3 too.
    ...Object.fromEntries(
      REVISIONS.map((revision) => [
        `hasMips32${revision}`,
        `hasMips64${revision === "r3" ? "r2" : revision}() || (version() >= Mips32${revision} && version() < Mips3)`,
      ]),
    ),
    isLittle: 'triple("architecture", ".*el")',
    isLittleEndian: "isLittle()",

    hasStandardEncoding: "!InMips16Mode && !InMicroMipsMode",
    inMicroMipsMode: "!InMips16Mode && InMicroMipsMode",
    isGP32bit: "!IsGP64bit",
    isPTR32bit: "!IsPTR64bit",
    useSoftFloat: "IsSoftFloat",
    inAbs2008Mode: "Abs2008",
    useIndirectJumpsHazard: "UseIndirectJumpsHazard && hasMips32r2()",

    isABI_O32: "!isABI_N32() && !isABI_N64()",
    isABI_N32: `setting("target-abi", "n32") || (!setting("target-abi", "o32") && !setting("target-abi", "n64") &&
      (triple("environment", ".*abin32") || triple("architecture", "mipsn32.*")))`,
    isABI_N64: `setting("target-abi", "n64") ||
      (!setting("target-abi", "o32") && !isABI_N32() && triple("architecture", "mips(isa)?64.*"))`,
    hasSym32: "!isABI_N64() || HasSym32",
  },
} satisfies TargetConditions;
