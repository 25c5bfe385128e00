// All of a target's patterns, in the order in which LLVM numbers them.
import type { TdRecord } from "../../tablegen/index.ts";
import type { DagInfo } from "./dag-info.ts";
import { Fragments } from "./fragments.ts";
import type { InstructionHead } from "./heads.ts";
import { hasNullFrag, ownPattern } from "./instruction-heads.ts";
import { readInstructionPattern, type WrittenPattern } from "./instruction-patterns.ts";
import { modeSplitter } from "./modes.ts";
import { parseTree } from "./parse.ts";
import { type Pattern, patternError } from "./pattern.ts";
import { resolvePattern } from "./resolve.ts";
import { mayHaveVariants, newVariants, type Varying } from "./variants.ts";

/**
 * Calls `use` on each pattern as it is made, so that most trees die young and cost the collector little.
 * Returns those with an operator that commutes or associates.
 */
export function forEachPattern(dagInfo: DagInfo, use: (pattern: Pattern) => void): Varying[] {
  const { records } = dagInfo;
  const fragments = new Fragments(dagInfo);
  const split = modeSplitter(dagInfo.description.data.hardwareModes);
  const varying: Varying[] = [];
  const add = (record: TdRecord, written: WrittenPattern): void => {
    for (const pattern of resolvePattern(dagInfo, fragments, record, written)) {
      if (mayHaveVariants(pattern)) varying.push({ pattern, hasVariants: false });
      split(pattern, use);
    }
  };

  for (const record of records.derivedFrom("Instruction").toSorted((a, b) => a.id - b.id)) {
    const dags = ownPattern(record);
    if (dags.length === 0) continue;
    add(record, readInstructionPattern(dagInfo, fragments, dagInfo.operator(record) as InstructionHead, dags));
  }
  for (const record of records.derivedFrom("Pattern")) {
    const matched = record.getDag("PatternToMatch");
    if (hasNullFrag(matched)) continue;
    const results = record.getList("ResultInstrs");
    if (results.length > 1) throw patternError(record, "a result must be one tree, not a list of them");
    if (results.length === 0) continue;
    const source = parseTree(dagInfo, record, "source", matched);
    add(record, { source, result: parseTree(dagInfo, record, "result", results[0]), setsPhysicalRegister: false });
  }
  for (const variant of newVariants(varying)) split(variant, use);
  return varying;
}
