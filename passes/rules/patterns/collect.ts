// All of a target's patterns, in the order in which LLVM numbers them.
import type { TdRecord } from "../../tablegen/index.ts";
import { patternError } from "./errors.ts";
import { Fragments } from "./fragments.ts";
import type { InstructionHead } from "./heads.ts";
import { isSwitchedOff, ownPattern } from "./instruction-heads.ts";
import { readInstructionPattern, type WrittenPattern } from "./instruction-patterns.ts";
import { modeSplitter } from "./modes.ts";
import { parseTree } from "./parse.ts";
import type { Pattern } from "./pattern.ts";
import { resolvePattern } from "./resolve.ts";
import { mayHaveVariants, newVariants } from "./variants.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Hands each over as soon as it is made: most trees are then garbage before the collector has to move them. */
export function forEachPattern(vocabulary: Vocabulary, use: (pattern: Pattern) => void): void {
  const { records } = vocabulary;
  const fragments = new Fragments(vocabulary);
  const split = modeSplitter(vocabulary.types);
  const varying: Pattern[] = [];
  const add = (record: TdRecord, written: WrittenPattern): void => {
    for (const pattern of resolvePattern(vocabulary, fragments, record, written)) {
      if (mayHaveVariants(pattern)) varying.push(pattern);
      split(pattern, use);
    }
  };

  for (const record of records.derivedFrom("Instruction").toSorted((a, b) => a.id - b.id)) {
    const dags = ownPattern(record);
    if (dags.length === 0) continue;
    add(record, readInstructionPattern(vocabulary, fragments, vocabulary.operator(record) as InstructionHead, dags));
  }
  for (const record of records.derivedFrom("Pattern")) {
    const matched = record.getDag("PatternToMatch");
    if (isSwitchedOff(matched)) continue;
    const results = record.getList("ResultInstrs");
    if (results.length > 1) throw patternError(record, "a result must be one tree, not a list of them");
    if (results.length === 0) continue;
    const source = parseTree(vocabulary, record, "source", matched);
    add(record, { source, result: parseTree(vocabulary, record, "result", results[0]), setsPhysicalRegister: false });
  }
  for (const variant of newVariants(varying)) split(variant, use);
}
