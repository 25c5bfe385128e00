import type { TargetConditions } from "mirlit/target";

export default {
  enumerations: { ZvlLen: ["0"] },
  definitions: {
    isLittleEndian: "true",
    is64Bit: "IsRV64",
    getXLen: "IsRV64 ? 64u : 32u",
    getXLenVT: "IsRV64 ? MVT::i64 : MVT::i32",
    hasStdExtCOrZca: "HasStdExtZca",
    hasConditionalMoveFusion: "HasShortForwardBranchOpt || (HasStdExtZca && HasConditionalCompressedMoveFusion)",
    useCCMovInsn: 'HasVendorXMIPSCMov && !setting("use-riscv-ccmov", "false")',

    hasVInstructions: "HasStdExtZve32x",
    hasVInstructionsI64: "HasStdExtZve64x",
    hasVInstructionsF16Minimal: "HasStdExtZvfhmin",
    // Up to LLVM 19 it is the extension that was then experimental.
    hasVInstructionsBF16: 'feature("experimental-zvfbfmin") || feature("experimental-zvfbfa") || feature("zvfbfa")',
    hasVInstructionsBF16Minimal: "HasStdExtZvfbfmin",
    hasVInstructionsF16: "HasStdExtZvfh",
    hasVInstructionsF32: "HasStdExtZve32f",
    hasVInstructionsAnyF: "HasStdExtZve32f",
    hasVInstructionsF64: "HasStdExtZve64d",
    hasVInstructionsFullMultiply: "HasStdExtV",
  },
} satisfies TargetConditions;
