import { byName, type Test } from "../model.ts";

/** The next test is last. */
type Stack = Test[];

/**
 * Hands out tests in order, holding back those whose parallelism group is full. Quick tests come last, and each lane
 * starts on a stretch of neighbours: they mostly need the same target, which its worker then loads alone.
 */
export class TestQueue {
  readonly #common: Stack = [];
  readonly #stretches: Stack[];
  /** By lane, where its latest tests came from. */
  readonly #sources: Stack[] = [];
  readonly #groups = new Map<string | undefined, { free: number; readonly waiting: Test[]; served: number }>();

  constructor(
    tests: readonly Test[],
    limits: ReadonlyMap<string, number | undefined>,
    lanes: number,
    isQuick: (test: Test) => boolean,
  ) {
    for (const [name, free] of limits) if (free) this.#groups.set(name, { free, waiting: [], served: 0 });
    const quick = lanes > 1 ? tests.filter((test) => isQuick(test) && !this.#goesAlone(test)).sort(byName) : [];
    const homes = new Map(quick.map((test, place) => [test, Math.floor((place * lanes) / quick.length)]));
    this.#stretches = Array.from({ length: lanes }, () => []);
    for (const test of tests.toReversed()) {
      const home = homes.get(test);
      (home === undefined ? this.#common : this.#stretches[home]).push(test);
    }
  }

  get length(): number {
    return this.#stretches.reduce((sum, { length }) => sum + length, this.#common.length);
  }

  take(lane: number, most: number): Test[] {
    const tests = this.#takeFrom((this.#sources[lane] = this.#common), most);
    if (tests.length > 0) return tests;
    const own = this.#stretches[lane];
    const stretch = own.length > 0 ? own : this.#stretches.reduce((a, b) => (b.length > a.length ? b : a));
    return this.#takeFrom((this.#sources[lane] = stretch), most);
  }

  /** Takes back what `take` gave, of which the first `finished` are done with. */
  settle(lane: number, tests: readonly Test[], finished: number): void {
    this.#sources[lane].push(...tests.slice(finished).reverse());
    const group = this.#groups.get(tests[0].parallelismGroup);
    if (!group) return;
    group.free++;
    if (group.served < group.waiting.length) this.#common.push(group.waiting[group.served++]);
  }

  #goesAlone({ parallelismGroup, pythonHandle }: Test): boolean {
    return this.#groups.has(parallelismGroup) || pythonHandle !== undefined;
  }

  #takeFrom(stack: Stack, most: number): Test[] {
    const tests: Test[] = [];
    for (let test; tests.length < most && (test = stack.at(-1)); ) {
      const group = this.#groups.get(test.parallelismGroup);
      const goesAlone = this.#goesAlone(test);
      if (goesAlone && tests.length > 0) break;
      stack.pop();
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
}
