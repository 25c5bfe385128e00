// Runs one function's trials, and shrinks an input on which it goes wrong.
import { chunks } from "../../../support/chunks.ts";
import type { Drawn, UndefFill } from "../inputs/input.ts";
import { bitLength, ones } from "../machine/bits.ts";
import { type Executor, HANG, LACKS_INSTRUCTION } from "./executor.ts";
import { NotRunError } from "./hooks.ts";
import { type Mismatch, readJob, type Subject } from "./job.ts";
import type { Reference } from "./reference.ts";
import type { Trial } from "./trial.ts";

export interface Failure extends Mismatch {
  readonly input: Drawn;
  /** How the program died, if it did. */
  readonly death?: string;
}

/** Each costs a process. */
const MOST_TRAPS = 4;
/** The lengths of the runs of bits that shrinking clears, and how often it tries each. */
const RUNS = [65_536, 32, 8, 1];
const ROUNDS = 3;
const TRIALS_IN_JOB = 512;
/** It prints all of memory for each. */
const TRIALS_IN_CAREFUL_JOB = 64;

type Clearing = readonly [draw: number, mask: bigint];

export class Judge {
  readonly #subject: Subject;
  readonly #executor: Executor;
  readonly #reference: Reference;

  constructor(subject: Subject, executor: Executor, reference: Reference) {
    this.#subject = subject;
    this.#executor = executor;
    this.#reference = reference;
  }

  /** One entry for each trial, up to one that kills the program. */
  async #outcomes(trials: readonly Trial[], isCareful: boolean): Promise<(Failure | undefined)[]> {
    if (trials.length === 0) return [];
    const job = { subject: this.#subject, trials, isCareful };
    const { output, death } = await this.#executor.run(job);
    const { mismatches, hasStrayStore } = readJob(job, output);
    const failures = mismatches.map((each, at): Failure | undefined => each && { ...each, input: trials[at].input });
    if (!isCareful) {
      if (!death && (!hasStrayStore || failures.some(Boolean))) return failures;
      // After a wrong branch, the code may have run off its end.
      if (death === "SIGILL" && trials.every(({ pauses }) => pauses.length === 1))
        throw new NotRunError(LACKS_INSTRUCTION);
      const all: (Failure | undefined)[] = [];
      for (const some of chunks(trials, TRIALS_IN_CAREFUL_JOB))
        if (!all.some(Boolean)) all.push(...(await this.#outcomes(some, true)));
      return all;
    }
    const fatal = trials.at(mismatches.length);
    if (!death || !fatal || failures.some(Boolean)) return failures;
    if (fatal.traps && (death === "SIGTRAP" || death === "SIGILL")) return [...failures, undefined];
    if (death === "SIGILL") throw new NotRunError(LACKS_INSTRUCTION);
    if (death !== HANG && !/^SIG(SEGV|BUS|FPE|TRAP)$/.test(death))
      throw new NotRunError(`its program ends with ${death}`);
    return [
      ...failures,
      { what: "the outcome", expected: fatal.traps ? "a trap" : "a result", actual: death, input: fatal.input, death },
    ];
  }

  async firstFailure(trials: readonly Trial[]): Promise<Failure | undefined> {
    const trapping = trials.filter(({ traps }) => traps).slice(0, MOST_TRAPS);
    const others = trials.filter(({ traps }) => !traps);
    const all = await Promise.all([
      ...chunks(others, TRIALS_IN_JOB).map((some) => this.#outcomes(some, false)),
      ...trapping.map((each) => this.#outcomes([each], true)),
    ]);
    return all.flat().find(Boolean);
  }

  /** Parallel to the candidates. */
  async #tryOut(candidates: readonly (readonly bigint[])[], junk: UndefFill): Promise<(Failure | undefined)[]> {
    const trials = candidates
      .map((values) => this.#reference.trialOf(values, junk))
      .map((each) => (each?.traps ? undefined : each));
    const valid = trials.filter((each) => each !== undefined);
    const outcomes = await this.#outcomes(valid, false).catch((error) => {
      if (error instanceof NotRunError) return [];
      throw error;
    });
    return trials.map((trial) => trial && outcomes[valid.indexOf(trial)]);
  }

  /** Tries each run of bits alone, and then as many together as still fail. */
  async #clear({ input }: Failure, length: number): Promise<Failure | undefined> {
    const values = input.draws.map(({ value }) => value);
    const clearings = input.draws.flatMap(({ value, shape }, draw): Clearing[] => {
      if (shape.role === "address" && shape.type.kind === "pointer") return [];
      const masks = Array.from(
        { length: Math.ceil(bitLength(value) / length) },
        (_, at) => ones(length) << BigInt(at * length),
      );
      return masks
        .filter((mask) => (value & mask) !== 0n)
        .map((mask): Clearing => [draw, mask])
        .reverse();
    });
    const cleared = (from: readonly bigint[], [draw, mask]: Clearing): bigint[] => from.with(draw, from[draw] & ~mask);
    const singles = await this.#tryOut(
      clearings.map((each) => cleared(values, each)),
      input.undefFill,
    );
    let last = values;
    const together = clearings.filter((_, at) => singles[at]).map((each) => (last = cleared(last, each)));
    const combined = together.length > 1 ? await this.#tryOut(together.reverse(), input.undefFill) : [];
    return combined.find(Boolean) ?? singles.find(Boolean);
  }

  async shrink(found: Failure): Promise<Failure> {
    if (found.death === HANG) return found;
    const [withoutJunk] = await this.#tryOut([found.input.draws.map(({ value }) => value)], "zeros");
    let best = withoutJunk ?? found;
    // Each crash costs a process.
    for (const length of found.death ? RUNS.slice(0, 1) : RUNS) {
      for (let round = 0; round < ROUNDS; round++) {
        const smaller = await this.#clear(best, length);
        if (!smaller) break;
        best = smaller;
      }
    }
    return best;
  }
}
