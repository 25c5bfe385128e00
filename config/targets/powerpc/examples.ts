import type { TargetExamples } from "../../../passes/instruction-select-testgen/hooks.ts";

export default {
  // LLVM's subtarget ends the program on any other combination.
  validSubtarget: "!HasSPE || !(isPPC64() || HasFPU || HasAltivec || HasVSX)",
} satisfies TargetExamples;
