// Merges of what was unmerged, and extracts from merges.
import { definitionOf, definitionThroughCopies, registersOf, sourcesOf } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import type { LegalizeResult } from "../hooks.ts";
import type { ArtifactCombiner } from "./artifact-combiner.ts";
import { type UnmergeResult, ValueFinder } from "./value-finder.ts";

export function isMerge({ opcode }: Instruction): boolean {
  return opcode === "G_MERGE_VALUES" || opcode === "G_BUILD_VECTOR" || opcode === "G_CONCAT_VECTORS";
}

function hasCombiningUser({ registers }: MachineFunction, merged: Register): boolean {
  for (const { instruction } of registers.uses(merged))
    if (instruction.opcode === "G_UNMERGE_VALUES" || instruction.opcode === "G_TRUNC") return true;
  return false;
}

export function combineMerge(combiner: ArtifactCombiner, merge: Instruction): LegalizeResult {
  const { fn, build, typeOf } = combiner.cx;
  const [result, ...parts] = registersOf(merge);
  if (hasCombiningUser(fn, result)) combiner.redefined(result);

  const finder = new ValueFinder(combiner.cx);
  /** Whether the registers hold an unmerge's results in order, from `start` on. */
  const isRun = (run: readonly Register[], start: UnmergeResult, allowUndefined = false): boolean =>
    run.every((part, at) => {
      const found = finder.unmergeResultIn(part);
      if (found?.unmerge === start.unmerge) return found.index === start.index + at;
      return allowUndefined && definitionOf(fn, part)?.opcode === "G_IMPLICIT_DEF";
    });

  const first = finder.unmergeResultIn(parts[0]);
  if (!first) return "unable";
  const [original] = sourcesOf(first.unmerge);
  const [type, originalType] = [typeOf(result), typeOf(original)];
  const isVector = type.kind === "vector";
  if (isVector !== (originalType.kind === "vector") || (isVector && type.element !== originalType.element))
    return "unable";

  if (type === originalType) {
    if (first.index !== 0 || !isRun(parts, first, isVector)) return "unable";
    build.before(merge);
    combiner.replaceOrCopy(result, original);
    return "replaced";
  }
  if (originalType.bits > type.bits) {
    if (originalType.bits % type.bits !== 0 || first.index % parts.length !== 0 || !isRun(parts, first))
      return "unable";
    combiner.replaceOrCopy(result, build.before(merge).unmerge(type, original)[first.index / parts.length]);
    return "replaced";
  }
  if (type.bits === originalType.bits || type.bits % originalType.bits !== 0) return "unable";
  const wholes: Register[] = [];
  const runLength = first.unmerge.defCount;
  for (let at = 0; at < parts.length; at += runLength) {
    const start = finder.unmergeResultIn(parts[at]);
    if (start?.index !== 0 || start.unmerge.defCount !== runLength || !isRun(parts.slice(at, at + runLength), start))
      return "unable";
    wholes.push(sourcesOf(start.unmerge)[0]);
  }
  if (wholes.some((whole) => typeOf(whole) !== originalType)) return "unable";
  build.before(merge).merge(result, wholes);
  return "replaced";
}

export function combineExtract(combiner: ArtifactCombiner, extract: Instruction): LegalizeResult {
  const { fn, build, typeOf } = combiner.cx;
  const [result, source] = registersOf(extract);
  const merge = definitionThroughCopies(fn, source);
  if (!merge || !isMerge(merge)) return "unable";
  const partBits = typeOf(merge.register(1)).bits;
  const offset = Number(extract.operand(2, "immediate").value);
  if ((offset % partBits) + typeOf(result).bits > partBits) return "unable";
  return combiner.redefined(
    build.extract(result, merge.register(1 + Math.floor(offset / partBits)), offset % partBits),
  );
}
