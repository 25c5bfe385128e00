// The artifact combiner: it cancels the casts and merges that legalizing leaves between instructions.
import type { Instruction } from "../../mir/instruction.ts";
import { byOpcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { ArtifactCombiner } from "./artifact-combiner.ts";
import { combineExtension, combineTruncation } from "./casts.ts";
import { combineExtract, combineMerge } from "./merges.ts";
import { combineUnmerge } from "./unmerges.ts";

const COMBINERS: OpcodeRecord<(combiner: ArtifactCombiner, artifact: Instruction) => LegalizeResult> = byOpcode({
  "G_ANYEXT G_SEXT G_ZEXT": combineExtension,
  G_TRUNC: combineTruncation,
  G_UNMERGE_VALUES: combineUnmerge,
  "G_MERGE_VALUES G_BUILD_VECTOR G_CONCAT_VECTORS": combineMerge,
  G_EXTRACT: combineExtract,
});

export function combineArtifact(cx: Legalization, artifact: Instruction): LegalizeResult {
  const combiner = new ArtifactCombiner(cx);
  cx.build.before(artifact);
  const outcome = COMBINERS[artifact.opcode]?.(combiner, artifact) ?? "unable";
  combiner.revisitUsers();
  return outcome;
}
