import type { TargetExamples } from "mirlit/target";

export default {
  // LLVM's selector knows no class for a copy of half a word.
  canCopy: ({ bits }) => bits >= 32,
} satisfies TargetExamples;
