/** The index of the last item whose key is at most `limit`, or -1. The keys must not fall. */
export function lastAtMost<Item>(items: readonly Item[], limit: number, keyOf: (item: Item) => number): number {
  let low = -1;
  for (let high = items.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (keyOf(items[middle]) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
