import type { TargetExamples } from "mirlit/target";

export default {
  // LLVM reports a fatal error for any other combination.
  validSubtarget: `version() != Mips5 && (isABI_O32() || (IsGP64bit && !InMicroMipsMode)) && (IsFP64bit || !HasMSA) &&
    (!IsFP64bit || hasMips32r2() || hasMips3()) && !(InMicroMipsMode && hasMips64r6()) && !(HasDSP && hasMips32r6())`,
  // The class that LLVM's selector gives a wider copy is often not the one that its user asks for.
  canCopy: ({ bits }) => bits <= 32,
} satisfies TargetExamples;
