// How the rules of edited files differ from those of the last full import.
import { memoized } from "../../../support/memoized.ts";
import { lastAtMost } from "../../../support/search.ts";
import { outlineOf, type RuleOutline } from "../../rules/outline.ts";
import type { LoadedRules, Rule, SkippedPattern } from "../../rules/rule.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import { firstTypeOf, inOrder, rootOf, typesAllowing } from "../layout.ts";

/** For each run of unchanged lines, the number that its first had, and the one that it has now. */
export type LineMoves = readonly (readonly [before: number, now: number])[];

export const GONE = -1;

export interface Amendment {
  /** By the old ID, and by the old index: the new one, or `GONE`. */
  readonly ids: readonly number[];
  readonly indices: readonly number[];
  readonly added: readonly Rule[];
  /** A number is a place in the old list. */
  readonly skipped: readonly (number | SkippedPattern)[];
  /** By the path of an edited file. */
  readonly lineMoves: Readonly<Record<string, LineMoves>>;
}

export function amendedRules(old: LoadedRules, { ids, indices, added, skipped, lineMoves }: Amendment): LoadedRules {
  const lineNow = (file: string, line: number): number => {
    const moves = lineMoves[file];
    if (!moves) return line;
    const [before, now] = moves[lastAtMost(moves, line, ([first]) => first)];
    return line - before + now;
  };
  const placeNow = (place: string): string =>
    place.replace(/^(.*):(\d+)$/s, (_, file: string, line: string) => `${file}:${lineNow(file, Number(line))}`);
  const moved = <Pattern extends Rule | SkippedPattern>(pattern: Pattern): Pattern => ({
    ...pattern,
    ...(pattern.id !== undefined && { id: ids[pattern.id] }),
    line: lineNow(pattern.file, pattern.line),
    instantiatedAt: pattern.instantiatedAt.map(placeNow),
  });
  const ruleNow = memoized((rule: Rule): Rule => ({ ...moved(rule), index: indices[rule.index] }));
  const merged = (rules: readonly Rule[], isWanted: (rule: Rule) => boolean): Rule[] =>
    inOrder([...rules.filter(({ index }) => indices[index] !== GONE).map(ruleNow), ...added.filter(isWanted)]);

  let all: Rule[] | undefined;
  let allSkipped: SkippedPattern[] | undefined;
  return {
    rulesFor: memoized((opcode: Opcode) => merged(old.rulesFor(opcode), (rule) => rootOf(rule) === opcode)),
    rulesForType: (opcode, type) =>
      merged(
        old.rulesForType(opcode, type),
        (rule) => rootOf(rule) === opcode && typesAllowing(type).includes(firstTypeOf(rule)),
      ),
    all: () => (all ??= merged(old.all(), () => true)),
    outlines() {
      const outlines: RuleOutline[] = [];
      for (const [index, outline] of old.outlines().entries())
        if (indices[index] !== GONE) outlines[indices[index]] = { ...outline, id: ids[outline.id] };
      for (const rule of added) outlines[rule.index] = outlineOf(rule);
      return outlines;
    },
    skipped: () =>
      (allSkipped ??= skipped.map((each) => (typeof each === "number" ? moved(old.skipped()[each]) : each))),
    discrepancies: () => undefined,
  };
}
