import type { Test } from "../model.ts";

/** Hands out tests in order, holding back those whose parallelism group is full. */
export class TestQueue {
  /** The next test is last. */
  readonly #stack: Test[];
  readonly #groups = new Map<string | undefined, { free: number; readonly waiting: Test[]; served: number }>();

  constructor(tests: readonly Test[], limits: ReadonlyMap<string, number | undefined>) {
    this.#stack = tests.toReversed();
    for (const [name, free] of limits) if (free) this.#groups.set(name, { free, waiting: [], served: 0 });
  }

  get length(): number {
    return this.#stack.length;
  }

  /** A test that is in a group, or that Python runs, comes alone. */
  take(most: number): Test[] {
    const tests: Test[] = [];
    for (let test; tests.length < most && (test = this.#stack.at(-1)); ) {
      const group = this.#groups.get(test.parallelismGroup);
      const goesAlone = group !== undefined || test.pythonHandle !== undefined;
      if (goesAlone && tests.length > 0) break;
      this.#stack.pop();
      if (group?.free === 0) {
        group.waiting.push(test);
        continue;
      }
      if (group) group.free--;
      tests.push(test);
      if (goesAlone) break;
    }
    return tests;
  }

  /** Takes back what `take` gave, of which the first `finished` are done with. */
  settle(tests: readonly Test[], finished: number): void {
    this.#stack.push(...tests.slice(finished).reverse());
    const group = this.#groups.get(tests[0].parallelismGroup);
    if (!group) return;
    group.free++;
    if (group.served < group.waiting.length) this.#stack.push(group.waiting[group.served++]);
  }
}
