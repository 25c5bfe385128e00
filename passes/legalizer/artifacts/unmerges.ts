// Unmerges of merges, of casts and of other unmerges.
import {
  definitionOf,
  definitionThroughCopies,
  resultIndex,
  resultsOf,
  skipCopies,
  sourcesOf,
} from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import { type Type, withCount } from "../../target/types.ts";
import type { LegalizeResult } from "../hooks.ts";
import { type ArtifactCombiner, revisit } from "./artifact-combiner.ts";
import { isMerge } from "./merges.ts";
import { ValueFinder } from "./value-finder.ts";

export function combineUnmerge(combiner: ArtifactCombiner, unmerge: Instruction): LegalizeResult {
  const { fn, build, typeOf } = combiner.cx;
  const source = skipCopies(fn, sourcesOf(unmerge)[0]);
  const inner = definitionOf(fn, source);
  if (!inner) return "unable";
  if (forwardKnownResults(combiner, unmerge)) return "replaced";

  build.before(unmerge);
  const results = resultsOf(unmerge);
  if (inner.opcode === "G_UNMERGE_VALUES") return skipInnerUnmerge(combiner, results, inner, source);
  if (isMerge(inner)) return redistribute(combiner, results, sourcesOf(inner));
  if (!hasTrait(inner.opcode, "resize")) return "unable";
  const merge = definitionThroughCopies(fn, inner.register(1));
  if (merge && castsEachPart(merge.opcode, inner.opcode, typeOf(source), typeOf(results[0]))) {
    return castParts(combiner, results, inner, sourcesOf(merge));
  }
  return inner.opcode === "G_TRUNC" ? unmergeBeforeTruncating(combiner, results, inner) : "unable";
}

/** Says whether no result is needed any more. */
function forwardKnownResults(combiner: ArtifactCombiner, unmerge: Instruction): boolean {
  const { fn, build } = combiner.cx;
  const finder = new ValueFinder(combiner.cx);
  let isNeeded = false;
  let isRevisited = false;
  const results = resultsOf(unmerge);
  for (let index = 0; index < results.length; index++) {
    const result = results[index];
    if (fn.registers.useCount(result) === 0) continue;
    const value = finder.earlierCopyOf(result);
    isNeeded ||= value === undefined;
    if (value === undefined) continue;
    build.before(unmerge);
    if (!combiner.replaceOrCopy(result, value)) unmerge.setRegister(index, fn.registers.clone(result));
    else if (!isRevisited) {
      // Once is enough, and each time costs the CSE table a look at all its results.
      revisit(unmerge);
      isRevisited = true;
    }
  }
  return !isNeeded;
}

/** Cuts the inner unmerge's source straight into the smaller pieces, unless legalizing would only undo that. */
function skipInnerUnmerge(
  combiner: ArtifactCombiner,
  results: readonly Register[],
  inner: Instruction,
  middle: Register,
): LegalizeResult {
  const { build, rules, typeOf } = combiner.cx;
  const [whole] = sourcesOf(inner);
  const piece = typeOf(results[0]);
  const types = [typeOf(middle), typeOf(whole)];
  const { action, typeIndex } = rules.decide({ opcode: inner.opcode, types, memory: [] });
  const staysLegal = action === "legal" && types[0].kind === "vector" && rules.isLegal(inner.opcode, piece, types[1]);
  const splitsResults = typeIndex !== 1 && (action === "fewerElements" || action === "narrowScalar");
  if (!staysLegal && !splitsResults && action !== "lower" && action !== "unsupported") return "unable";
  const pieces = build.unmerge(piece, whole);
  const first = resultIndex(inner, middle) * results.length;
  for (const [index, result] of results.entries()) combiner.replaceOrCopy(result, pieces[first + index]);
  return "replaced";
}

function groupsOf(registers: readonly Register[], count: number): Register[][] | undefined {
  const size = registers.length / count;
  if (!Number.isInteger(size)) return undefined;
  return Array.from({ length: count }, (_, group) => registers.slice(group * size, (group + 1) * size));
}

/** Makes the results from the merge's parts, by cutting those further, joining them, or taking them as they are. */
function redistribute(
  combiner: ArtifactCombiner,
  results: readonly Register[],
  parts: readonly Register[],
): LegalizeResult {
  const { build, typeOf } = combiner.cx;
  if (parts.length < results.length) {
    const groups = groupsOf(results, parts.length);
    for (const [index, group] of groups?.entries() ?? []) combiner.redefined(...build.unmerge(group, parts[index]));
    return groups ? "replaced" : "unable";
  }
  if (parts.length > results.length) {
    const groups = groupsOf(parts, results.length);
    for (const [index, group] of groups?.entries() ?? []) combiner.redefined(build.merge(results[index], group));
    return groups ? "replaced" : "unable";
  }
  const [to, from] = [typeOf(results[0]), typeOf(parts[0])];
  if (to !== from) {
    const cast = to.kind === "pointer" ? "G_INTTOPTR" : from.kind === "pointer" ? "G_PTRTOINT" : "G_BITCAST";
    return convertEach(combiner, results, parts, cast);
  }
  for (const [index, result] of results.entries()) combiner.replaceOrCopy(result, parts[index]);
  return "replaced";
}

function convertEach(
  combiner: ArtifactCombiner,
  results: readonly Register[],
  parts: readonly Register[],
  opcode: Opcode,
): LegalizeResult {
  const { fn, build } = combiner.cx;
  for (const [index, result] of results.entries()) {
    if (fn.registers.isRead(result)) combiner.redefined(build.value(opcode, result, [parts[index]]));
  }
  return "replaced";
}

/** Whether a cast between a merge and an unmerge may be applied to the merge's parts instead. */
function castsEachPart(mergeOpcode: Opcode, castOpcode: Opcode, cast: Type, result: Type): boolean {
  if (mergeOpcode === "G_BUILD_VECTOR") return result === cast.element;
  if (mergeOpcode !== "G_CONCAT_VECTORS" || result.kind !== "vector") return false;
  return castOpcode === "G_TRUNC" ? result.bits <= cast.element.bits : result.bits >= cast.element.bits;
}

function castParts(
  combiner: ArtifactCombiner,
  results: readonly Register[],
  cast: Instruction,
  parts: readonly Register[],
): LegalizeResult {
  const { build, typeOf } = combiner.cx;
  if (parts.length === results.length) return convertEach(combiner, results, parts, cast.opcode);
  const groups = groupsOf(results, parts.length);
  if (!groups) return "unable";
  const whole = typeOf(cast.register(0));
  for (const [index, group] of groups.entries()) {
    const part = build.value(cast.opcode, build.fresh(withCount(whole, whole.count / parts.length)), [parts[index]]);
    combiner.redefined(...build.unmerge(group, part));
  }
  return "replaced";
}

function unmergeBeforeTruncating(
  combiner: ArtifactCombiner,
  results: readonly Register[],
  truncation: Instruction,
): LegalizeResult {
  const { build, rules, typeOf } = combiner.cx;
  const wide = truncation.register(1);
  const [narrowType, wideType, piece] = [typeOf(truncation.register(0)), typeOf(wide), typeOf(results[0])];
  if (narrowType.kind === "vector") {
    if (narrowType.element !== piece.element) return "unable";
    const widePiece = piece.kind === "vector" ? withCount(wideType, piece.count) : wideType.element;
    if (rules.isUnsupported("G_UNMERGE_VALUES", widePiece, wideType)) return "unable";
    // Padding the new truncations would bring this one back.
    if (rules.actionFor("G_TRUNC", piece, widePiece) === "moreElements") return "unable";
    const pieces = build.unmerge(widePiece, wide);
    return combiner.redefined(...results.map((result, index) => build.trunc(result, pieces[index])));
  }
  if (piece.kind === "vector" || wideType.bits % piece.bits !== 0) return "unable";
  if (rules.isUnsupported("G_UNMERGE_VALUES", piece, wideType)) return "unable";
  const spare = Array.from({ length: wideType.bits / piece.bits - results.length }, () => build.fresh(piece));
  return combiner.redefined(...build.unmerge([...results, ...spare], wide));
}
