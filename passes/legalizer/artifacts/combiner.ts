// The artifact combiner: it cancels the casts and merges that legalizing leaves between instructions.
import type { Instruction } from "../../mir/instruction.ts";
import type { Legalization, Outcome } from "../hooks.ts";
import { combineExtension, combineTruncation } from "./casts.ts";
import { Combination } from "./combination.ts";
import { combineExtract, combineMerge } from "./merges.ts";
import { combineUnmerge } from "./unmerges.ts";

const COMBINERS = new Map<string, (combination: Combination, artifact: Instruction) => Outcome>([
  ["G_ANYEXT", combineExtension],
  ["G_SEXT", combineExtension],
  ["G_ZEXT", combineExtension],
  ["G_TRUNC", combineTruncation],
  ["G_UNMERGE_VALUES", combineUnmerge],
  ["G_MERGE_VALUES", combineMerge],
  ["G_BUILD_VECTOR", combineMerge],
  ["G_CONCAT_VECTORS", combineMerge],
  ["G_EXTRACT", combineExtract],
]);

export function combineArtifact(cx: Legalization, artifact: Instruction): Outcome {
  const combination = new Combination(cx);
  cx.build.before(artifact);
  const outcome = COMBINERS.get(artifact.opcode)?.(combination, artifact) ?? "unable";
  combination.revisitUsers();
  return outcome;
}
