// What the reducers of MIR and of IR share.
import { type Line, readLine, VALUE } from "../lines.ts";
import type { Sample } from "../sample.ts";

/** One way to make a function smaller. Each edit is made only when its turn comes, and llc refuses an invalid result. */
export type Move = (sample: Sample) => (() => Sample)[];

/** Halves of the items, then quarters, and so on down to each one. Later ones come first, as they use the earlier. */
export function rangesOf<Item>(items: readonly Item[]): Item[][] {
  const ranges: Item[][] = [];
  for (let size = items.length; size > 0; size = size > 1 ? Math.ceil(size / 2) : 0)
    for (let end = items.length; end > 0; end -= size) ranges.push(items.slice(Math.max(end - size, 0), end));
  return ranges;
}

export const substituted = (line: Line, values: ReadonlyMap<string, string>): Line =>
  line.uses.some((name) => values.has(name))
    ? readLine(line.text.replace(VALUE, (name) => values.get(name) ?? name))
    : line;

export const usedIn = (lines: readonly Line[]): Set<string> => new Set(lines.flatMap(({ uses }) => uses));

/** Drops what was used in `old` and no longer is. What never was used may be the cause of the fault, and stays. */
export function withoutOrphans(lines: readonly Line[], old: readonly Line[]): readonly Line[] {
  const wasUsed = usedIn(old);
  for (let left = lines; ; ) {
    const used = usedIn(left);
    const isOrphan = ({ results }: Line): boolean =>
      results.some(({ name }) => wasUsed.has(name)) && !results.some(({ name }) => used.has(name));
    const kept = left.filter((line) => !isOrphan(line));
    if (kept.length === left.length) return left;
    left = kept;
  }
}
