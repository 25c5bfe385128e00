import type { TargetExamples } from "mirlit/target";

export default {
  // LLVM reports a fatal error for any other combination.
  validSubtarget: "!HasSPE || !(isPPC64() || HasFPU || HasAltivec || HasVSX)",
  // LLVM puts every copy of a double in F8RC, which shares no register with VFRC.
  canCopy: (_type, _bank, registerClass) => registerClass !== "VFRC",
} satisfies TargetExamples;
