import type { TargetExamples } from "../../../passes/instruction-select-testgen/hooks.ts";

export default {
  // LLVM's subtarget ends the program on any other combination.
  validSubtarget: "!HasSPE || !(isPPC64() || HasFPU || HasAltivec || HasVSX)",
  // LLVM puts every copy of a double in F8RC, which shares no register with VFRC.
  canCopy: (_type, _bank, registerClass) => registerClass !== "VFRC",
} satisfies TargetExamples;
