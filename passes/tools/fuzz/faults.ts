// The faults that have been found. A new failure is told apart from them, reduced, and written as a test.

import type { RandomMachine } from "../../generate/function.ts";
import { PATIENCE } from "../../llc/limits.ts";
import type { Examiner } from "./examiner.ts";
import { instructionsOf, isWork, type Line, withTypes } from "./lines.ts";
import { withNames } from "./reduce/ir.ts";
import { reduce } from "./reduce/search.ts";
import type { Sample } from "./sample.ts";
import type { Failure } from "./symptom.ts";

export interface FaultSettings {
  readonly examiner: Examiner;
  readonly machine: RandomMachine | undefined;
  /** Writes its test. */
  readonly write: (failure: Failure, isReduced: boolean) => void;
  readonly onReducing: (failure: Failure) => void;
  readonly interrupt: AbortSignal;
}

const isAccessOrCast = ({ opcode }: Line): boolean => /^(G_(?!F?CONSTANT|BR$)|load|store)/.test(opcode);

/** What a reduced function is made of: its work or, if it has none, its accesses and casts. */
export function essenceOf(sample: Sample): Line[] {
  const instructions = instructionsOf(sample);
  return instructions.filter(instructions.some(isWork) ? isWork : isAccessOrCast);
}

/** Most functions have accesses and casts, so those count only with the same types. */
function contains(sample: Sample, essence: readonly Line[], needsTypes = !essence.some(isWork)): boolean {
  const keyOf = needsTypes ? withTypes : ({ operation }: Line): string => operation;
  const present = new Set(instructionsOf(sample).map(keyOf));
  return essence.length > 0 && essence.every((line) => present.has(keyOf(line)));
}

const operationsOf = (sample: Sample): string =>
  [...new Set(essenceOf(sample).map(({ operation }) => operation))].sort().join();

export class Faults {
  readonly all: Failure[] = [];
  readonly #settings: FaultSettings;
  /** The faults, and the failures that turned out to be one of them. */
  readonly #known: Failure[] = [];
  /** Each is enough to hang llc, as far as we know. */
  readonly #hazards: Line[][] = [];

  constructor(settings: FaultSettings) {
    this.#settings = settings;
  }

  /** Whether it holds what is known to hang llc. To run it would cost the whole time limit, and show nothing new. */
  wouldHang(sample: Sample): boolean {
    return this.#hazards.some((essence) => contains(sample, essence, true));
  }

  #learn(failure: Failure): void {
    this.#known.push(failure);
    if (failure.symptom.kind === "hang") this.#hazards.push(essenceOf(failure.sample));
  }

  remember(fault: Failure): void {
    this.all.push(fault);
    this.#learn(fault);
  }

  #report(fault: Failure, isReduced: boolean): void {
    this.#settings.write(fault, isReduced);
    this.remember(fault);
  }

  #alike({ symptom }: Failure): Failure[] {
    return this.#known.filter((each) => each.symptom.kind === symptom.kind && each.symptom.pass === symptom.pass);
  }

  /** By its site, or with none by the instructions of a known fault. A known hang also becomes one more thing to avoid. */
  isKnown(failure: Failure): boolean {
    const { sample, symptom } = failure;
    const known = this.#alike(failure).find((each) =>
      symptom.site ? each.symptom.site === symptom.site : contains(sample, essenceOf(each.sample)),
    );
    if (known && symptom.kind === "hang") {
      const operations = new Set(essenceOf(known.sample).map(({ operation }) => operation));
      this.#hazards.push(instructionsOf(sample).filter(({ operation }) => operations.has(operation)));
    }
    return known !== undefined;
  }

  /** Each step that still hangs costs the time limit, so the search is made with less, and checked with more. */
  async #reduced(failure: Failure, onProgress: (failure: Failure) => void): Promise<Failure | undefined> {
    const { examiner, machine } = this.#settings;
    const timeout = examiner.llc.options.timeout!;
    const [short, long] = failure.symptom.kind === "hang" ? [timeout / 2, timeout * PATIENCE] : [timeout, timeout];
    const reduceWithin = (seconds: number, start: Failure): Promise<Failure> => {
      const limited = examiner.withTimeout(seconds);
      return reduce(start, { machine, onProgress, confirm: (candidate) => limited.confirm(candidate) });
    };
    const alone = { ...failure.sample, earlier: undefined };
    let start: Failure | undefined;
    for (const sample of [alone.mir ? alone : withNames(alone), alone, failure.sample])
      start ??= await examiner.confirm({ ...failure, sample });
    if (!start) return undefined;
    onProgress(start);
    const patient = examiner.withTimeout(long);
    const result = await patient.confirm(await reduceWithin(short, start));
    if (result) return result;
    // The machine was busy, or the smaller function fails only now and then.
    const steady = await patient.confirm(start);
    return steady && (short < long ? reduceWithin(long, steady) : steady);
  }

  /** Says whether it fails again. */
  async #add(failure: Failure, onProgress: (failure: Failure) => void): Promise<boolean> {
    const reduced = await this.#reduced(failure, onProgress);
    if (!reduced) return false;
    const isTwin = (each: Failure): boolean => operationsOf(each.sample) === operationsOf(reduced.sample);
    if (this.isKnown(reduced) || this.#alike(reduced).some(isTwin)) this.#learn(reduced);
    else this.#report(reduced, true);
    return true;
  }

  /** After an interrupt there is no time to reduce them, so one of each sort is written as it is. */
  #keep(failures: readonly Failure[]): void {
    const sortOf = ({ symptom }: Failure): string => [symptom.kind, symptom.pass, symptom.site].join();
    const fresh = failures.filter((each) => !this.isKnown(each));
    for (const failure of fresh.filter((each) => fresh.find((other) => sortOf(other) === sortOf(each)) === each))
      this.#report(failure, false);
  }

  /** Counts the failures that did not happen again, and those that were left because time was up. */
  async addAll(
    failures: readonly Failure[],
    isTimeUp = (): boolean => false,
  ): Promise<{ unconfirmed: number; unexamined: number }> {
    const { onReducing, interrupt } = this.#settings;
    // The smallest are the quickest to reduce, and may explain the others.
    const queue = failures.toSorted((a, b) => instructionsOf(a.sample).length - instructionsOf(b.sample).length);
    const counts = { unconfirmed: 0, unexamined: 0 };
    try {
      for (; queue.length > 0; queue.shift()) {
        if (this.isKnown(queue[0])) continue;
        // A run that has seen a failure must not end as if it had seen none.
        if (isTimeUp() && this.all.length > 0) counts.unexamined++;
        else if (!(await this.#add(queue[0], (smaller) => onReducing((queue[0] = smaller))))) counts.unconfirmed++;
      }
    } finally {
      if (interrupt.aborted) this.#keep(queue);
    }
    return counts;
  }
}
