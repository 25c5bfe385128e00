// Ties between rules are not transitive, so their order depends on which pairs a sort happens to compare.
// This stable sort splits and merges as libstdc++'s does, which gives the order of llvm-tblgen on Linux.

import { chunks } from "../../../support/chunks.ts";

type Before<T> = (a: T, b: T) => boolean;

const RUN_LENGTH = 7;

function insertionSort<T>(items: readonly T[], before: Before<T>): T[] {
  const sorted: T[] = [];
  for (const item of items) {
    let at = sorted.length > 0 && before(item, sorted[0]) ? 0 : sorted.length;
    while (at > 1 && before(item, sorted[at - 1])) at--;
    sorted.splice(at, 0, item);
  }
  return sorted;
}

function merge<T>(left: readonly T[], right: readonly T[], before: Before<T>): T[] {
  const merged: T[] = [];
  let [i, j] = [0, 0];
  while (i < left.length && j < right.length) merged.push(before(right[j], left[i]) ? right[j++] : left[i++]);
  return merged.concat(left.slice(i), right.slice(j));
}

function sortHalf<T>(items: readonly T[], before: Before<T>): T[] {
  let runs = chunks(items, RUN_LENGTH).map((run) => insertionSort(run, before));
  while (runs.length > 1) {
    const shorter = runs;
    runs = Array.from({ length: Math.ceil(shorter.length / 2) }, (_, pair) =>
      merge(shorter[2 * pair], shorter[2 * pair + 1] ?? [], before),
    );
  }
  return runs[0] ?? [];
}

export function mergeSort<T>(items: readonly T[], before: Before<T>): T[] {
  const middle = Math.ceil(items.length / 2);
  const [left, right] = [sortHalf(items.slice(0, middle), before), sortHalf(items.slice(middle), before)];
  if (left.length <= right.length) return merge(left, right, before);
  // Uneven halves are merged from the back.
  return merge(right.reverse(), left.reverse(), (a, b) => before(b, a)).reverse();
}
