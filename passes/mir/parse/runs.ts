const RUN_LENGTH = 64;

/**
 * Maps lazily, a run of items at a time: code that stays in the processor's caches is much quicker. An error comes
 * after the results before it, just as without runs.
 */
export function* inRuns<Item, Result>(items: Iterable<Item>, step: (item: Item) => Result): Generator<Result> {
  let run: Result[] = [];
  try {
    for (const item of items) {
      if (run.push(step(item)) < RUN_LENGTH) continue;
      const full = run;
      run = [];
      yield* full;
    }
  } finally {
    yield* run;
  }
}
