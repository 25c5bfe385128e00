// Learns what the target gives up on, so that few functions are wasted on it.
import { getOrAdd } from "../../../support/maps.ts";
import { instructionsOf, typesIn } from "./lines.ts";
import type { Sample } from "./sample.ts";

/** In percent. What never compiles is still drawn now and then, since llc may crash before it gives up. */
const LEAST_CHANCE = 2;
/** A trait starts with this many successes to its credit. */
const CREDIT = 1;

/** Its types, its operations, and each operation with its first type. */
function traitsOf(sample: Sample): Set<string> {
  return new Set(
    instructionsOf(sample).flatMap((line) => {
      const types = typesIn(line);
      return [...types, line.operation, `${line.operation} ${types[0]}`];
    }),
  );
}

export class Odds {
  readonly #counts = new Map<string, { tried: number; compiled: number }>();

  record(sample: Sample, isCompiled: boolean): void {
    for (const trait of traitsOf(sample)) {
      const count = getOrAdd(this.#counts, trait, () => ({ tried: CREDIT, compiled: CREDIT }));
      count.tried++;
      if (isCompiled) count.compiled++;
    }
  }

  /** In percent, going by its worst trait. One that compiles half the time is as good as any. */
  chanceOf(sample: Sample): number {
    const shares = Array.from(traitsOf(sample), (trait) => {
      const { tried, compiled } = this.#counts.get(trait) ?? { tried: 1, compiled: 1 };
      return compiled / tried;
    });
    return Math.max(100 * (2 * Math.min(...shares)) ** 2, LEAST_CHANCE);
  }
}
