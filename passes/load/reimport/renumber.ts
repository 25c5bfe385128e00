// Puts the patterns that were imported again among the others, where a full import would have them.
import { inPriorityOrder } from "../../rules/import/priority.ts";
import type { RuleSet, SkippedPattern } from "../../rules/rule.ts";
import { type Amendment, GONE } from "./amendment.ts";
import type { PatternPlace, Provenance, RecordPlace } from "./provenance.ts";

export interface Reimported {
  readonly before: Provenance;
  /** The statements of `before` whose patterns are dropped. */
  readonly affected: ReadonlySet<number>;
  /** It lists every statement, but only the new patterns. */
  readonly now: Provenance;
  readonly rules: RuleSet;
  /** From a statement's index in `before` to that in `now`. */
  readonly indicesNow: ReadonlyMap<number, number>;
}

interface Merged<Item> {
  readonly item: Item;
  readonly isNew: boolean;
}

/** In the order of their records. */
function merge<Item extends RecordPlace>(
  { affected, indicesNow }: Reimported,
  old: readonly Item[],
  added: readonly Item[],
): Merged<Item>[] {
  const kept = old.filter(({ madeBy }) => !affected.has(madeBy));
  return [
    ...kept.map((item) => ({ item, isNew: false, rank: indicesNow.get(item.namedBy) ?? item.namedBy })),
    ...added.map((item) => ({ item, isNew: true, rank: item.namedBy })),
  ].sort((a, b) => a.rank - b.rank);
}

/** An instruction takes its effects from the first pattern that selects it alone. */
export function keepsDescription(reimported: Reimported): boolean {
  const { before, now } = reimported;
  const firstOf = (list: Provenance["effects"]): Map<string, number> => {
    const first = new Map(list.toReversed().map((each) => [each.instruction, each]));
    const telling = [...first.values()].filter(
      ({ effects, isGuessedOtherwise }) => effects !== 0 || isGuessedOtherwise,
    );
    return new Map(telling.map(({ instruction, effects }) => [instruction, effects]));
  };
  const old = firstOf(before.effects);
  const current = firstOf(merge(reimported, before.effects, now.effects).map(({ item }) => item));
  return old.size === current.size && [...old].every(([instruction, effects]) => current.get(instruction) === effects);
}

/** For each skipped pattern, its place among those. */
function skippedPlaces({ patterns }: Provenance): Map<PatternPlace, number> {
  return new Map(patterns.filter(({ rule }) => !rule).map((pattern, place) => [pattern, place]));
}

export function renumber(reimported: Reimported): Omit<Amendment, "lineMoves"> {
  const { before, now, rules } = reimported;
  const merged = merge(reimported, before.patterns, now.patterns);
  const inOrder = [...merged.filter(({ item }) => !item.isVariant), ...merged.filter(({ item }) => item.isVariant)];
  const [oldSkipped, newSkipped] = [before, now].map(skippedPlaces);

  const ids = before.patterns.filter(({ id }) => id !== undefined).map(() => GONE);
  const skipped: (number | SkippedPattern)[] = [];
  const ranked = [];
  let nextId = 0;
  for (const { item, isNew } of inOrder) {
    const id = item.id === undefined ? undefined : nextId++;
    if (!isNew && item.id !== undefined) ids[item.id] = id!;
    if (item.rule) {
      const [index, complexity, key] = item.rule;
      ranked.push({ id: id!, isNew, index, complexity, key: (isNew ? now : before).keys[key] });
    } else skipped.push(isNew ? { ...rules.skipped[newSkipped.get(item)!], id } : oldSkipped.get(item)!);
  }

  const indices = before.patterns.filter(({ rule }) => rule).map(() => GONE);
  const added = inPriorityOrder(ranked).flatMap(({ id, isNew, index }, indexNow) => {
    if (isNew) return { ...rules.rules[index], id, index: indexNow };
    indices[index] = indexNow;
    return [];
  });
  return { ids, indices, added, skipped };
}
