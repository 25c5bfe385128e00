import type { TargetExamples } from "mirlit/target";

export default {
  // LLVM's selector has no register class for a 16-bit copy.
  canCopy: ({ bits }) => bits >= 32,
} satisfies TargetExamples;
