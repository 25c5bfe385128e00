// Cuts a failing function down, for as long as some smaller one fails in the same way.
import { availableParallelism } from "node:os";
import { getOrAdd } from "../../../../support/maps.ts";
import type { RandomMachine } from "../../../generate/function.ts";
import { instructionsOf, isWork } from "../lines.ts";
import { CORE_PASSES } from "../pipelines.ts";
import { moduleOf, type Sample } from "../sample.ts";
import type { Failure } from "../symptom.ts";
import { IR_MOVES } from "./ir.ts";
import { mirMoves, renumbered } from "./mir.ts";
import { MODULE_MOVES, renamed } from "./module.ts";
import type { Move } from "./move.ts";

export interface Reduction {
  readonly confirm: (failure: Failure) => Promise<Failure | undefined>;
  readonly machine: RandomMachine | undefined;
  /** Gets each smaller failure. */
  readonly onProgress: (failure: Failure) => void;
}

/** Candidates are tried several at a time. The first that fails is taken, so their number changes no result. */
const AT_ONCE = Math.min(availableParallelism(), 4);

/** Work counts first, since it tells faults apart. */
function sizeOf(sample: Sample): number[] {
  const instructions = instructionsOf(sample);
  return [instructions.filter(isWork).length, instructions.length, moduleOf([sample]).length];
}

const isSmaller = (a: readonly number[], b: readonly number[]): boolean =>
  (a.map((each, at) => each - b[at]).find(Boolean) ?? 0) < 0;

export async function reduce(start: Failure, { confirm, machine, onProgress }: Reduction): Promise<Failure> {
  let best = start;
  const take = (failure: Failure | undefined): void => failure && onProgress((best = failure));
  const tried = new Map<string, Promise<Failure | undefined>>();
  const attempt = (sample: Sample): Promise<Failure | undefined> =>
    getOrAdd(tried, moduleOf([sample]), () => confirm({ ...best, sample }));

  async function exhaust(move: Move): Promise<void> {
    for (let at = 0, edits = move(best.sample); at < edits.length; ) {
      const [size, window] = [sizeOf(best.sample), new Array<[number, Sample]>()];
      for (; at < edits.length && window.length < AT_ONCE; at++) {
        const sample = edits[at]();
        if (isSmaller(sizeOf(sample), size)) window.push([at, sample]);
      }
      const failures = await Promise.all(window.map(([, sample]) => attempt(sample)));
      const first = failures.findIndex(Boolean);
      if (first < 0) continue;
      take(failures[first]);
      [at, edits] = [window[first][0], move(best.sample)];
    }
  }

  const moves = [...MODULE_MOVES, ...(start.sample.mir ? mirMoves(machine) : IR_MOVES)];
  for (let before; before !== best; ) {
    before = best;
    for (const move of moves) await exhaust(move);
  }
  take(await attempt(renamed(best.sample.mir ? renumbered(best.sample) : best.sample)));

  // Passes are dropped last. Else the search could end at input that the whole pipeline never gives the blamed pass.
  for (const pass of start.sample.mir ? start.passes.slice(0, -1) : []) {
    const passes = best.passes.toSpliced(best.passes.indexOf(pass), 1);
    if (!CORE_PASSES.includes(pass)) take(await confirm({ ...best, passes }));
  }
  return best;
}
