import { getOrAdd } from "./maps.ts";

/** Calls `compute` once for each key. */
export function memoized<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new Map<Key, Result>();
  return (key) => getOrAdd(known, key, compute);
}
