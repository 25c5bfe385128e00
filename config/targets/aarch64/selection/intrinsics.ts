// Miscellaneous intrinsics that no pattern selects.
import { type Hook, type Instruction, intrinsicHook, resultsOf, type Selection, s64, sourcesOf } from "mirlit/target";

function exclusivePairLoad(opcode: string): Hook["select"] {
  return (selection, call) =>
    Boolean(selection.emit(opcode, resultsOf(call), sourcesOf(call), { memory: call.memory }));
}

/** SHA1H works on S registers, so an input or result on GPR needs a copy. */
function selectHashRotation(selection: Selection, call: Instruction): boolean {
  const [result, source] = [call.register(0), call.register(2)];
  const [isResultGeneral, isSourceGeneral] = [result, source].map((register) => selection.bankOf(register) !== "FPR");
  if (isSourceGeneral) selection.constrain(source, "GPR32");
  const input = isSourceGeneral ? selection.value("COPY", "FPR32", [source]) : source;
  const rotated = selection.value("SHA1Hrr", isResultGeneral ? "FPR32" : result, [input]);
  return !isResultGeneral || selection.constrain(selection.value("COPY", result, [rotated]), "GPR32");
}

export const INTRINSICS_AFTER: readonly Hook[] = [
  intrinsicHook("llvm.aarch64.ldxp", exclusivePairLoad("LDXPX")),
  intrinsicHook("llvm.aarch64.ldaxp", exclusivePairLoad("LDAXPX")),
  intrinsicHook("llvm.aarch64.crypto.sha1h", selectHashRotation),
  intrinsicHook("llvm.aarch64.mops.memset.tag", (selection, call) => {
    const [address, value, size] = sourcesOf(call);
    selection.emit("MOPSMemorySetTaggingPseudo", [call.register(0), s64], [address, size, value], {
      memory: call.memory,
    });
    return true;
  }),
];
