// Which of the discovered tests run, and in what order.
import { memoized } from "../support/memoized.ts";
import { byName, type Suite, type Test } from "./model.ts";
import { pythonRegex } from "./script/python-regex.ts";
import { readTimes } from "./times.ts";
import type { Warning } from "./warnings.ts";

export function filterTests(tests: readonly Test[], filter?: string, filterOut?: string): Test[] {
  const [wanted, unwanted] = [pythonRegex(filter || "", "i"), pythonRegex(filterOut || "^$", "i")];
  return tests.filter(({ name }) => wanted.test(name) && !unwanted.test(name)).sort(byName);
}

export function failedLastTime(tests: readonly Test[]): Test[] {
  // Ordering the tests warns of a damaged file.
  const timesOf = memoized((suite: Suite) => readTimes(suite, () => {}));
  return tests.filter(({ suite, path }) => (timesOf(suite).get(path) ?? 0) < 0);
}

/** Takes tests in name order, so that shards fit together whatever times each machine has on record. */
export function shardOf(tests: readonly Test[], shard: number, shards: number): { tests: Test[]; note: string } {
  const chosen = tests.filter((_, index) => index % shards === shard - 1);
  const preview = chosen.slice(0, 4).map((_, index) => (index < 3 ? index * shards + shard : "..."));
  const size = `size ${chosen.length}/${tests.length}`;
  return {
    tests: chosen,
    note: `Selecting shard ${shard}/${shards} = ${size} = tests #(${shards}*k)+${shard} = [${preview.join(", ")}]`,
  };
}

/** The smart order is last time's failures, then the slowest first. Ties keep their order. */
export function orderTests(tests: readonly Test[], order: string, warn: (warning: Warning) => void): Test[] {
  const timesOf = memoized((suite: Suite) => readTimes(suite, warn));
  const ranked = tests.map((test) => {
    const recorded = timesOf(test.suite).get(test.path) ?? 0;
    return { test, time: order === "smart" ? recorded : order === "random" ? Math.random() : 0 };
  });
  ranked.sort((a, b) => Number(b.time < 0) - Number(a.time < 0) || Math.abs(b.time) - Math.abs(a.time));
  return ranked.map(({ test }) => test);
}
