import type { Test } from "../model.ts";

/** Hands out tests in order, and holds back those whose parallelism group is full. */
export class TestQueue {
  /** The next test is last. */
  readonly #stack: Test[];
  readonly #groups = new Map<string | undefined, { free: number; readonly waiting: Test[] }>();

  constructor(tests: readonly Test[], limits: ReadonlyMap<string, number | undefined>) {
    this.#stack = tests.toReversed();
    for (const [name, free] of limits) if (free) this.#groups.set(name, { free, waiting: [] });
  }

  get length(): number {
    return this.#stack.length;
  }

  /** A test that is in a group, or has a Python format, makes a batch by itself. */
  take(most: number): Test[] {
    const batch: Test[] = [];
    for (let test; batch.length < most && (test = this.#stack.at(-1)); ) {
      const group = this.#groups.get(test.parallelismGroup);
      const goesAlone = group !== undefined || test.pythonHandle !== undefined;
      if (goesAlone && batch.length > 0) break;
      this.#stack.pop();
      if (group?.free === 0) {
        group.waiting.push(test);
        continue;
      }
      if (group) group.free--;
      batch.push(test);
      if (goesAlone) break;
    }
    return batch;
  }

  /** Call once a batch is over, with those of its tests that have yet to run. */
  finish(batch: readonly Test[], rest: readonly Test[]): void {
    this.#stack.push(...rest.toReversed());
    const group = this.#groups.get(batch[0].parallelismGroup);
    if (!group) return;
    group.free++;
    this.#stack.push(...group.waiting.splice(0, 1));
  }
}
