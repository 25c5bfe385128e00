// Looks for an input on which two programs differ, and reduces it.
import type { Hints } from "./inputs/hints.ts";
import { Input, type UndefFill } from "./inputs/input.ts";
import { Sampler } from "./inputs/sampler.ts";
import { AFTER_SLACK, LOOP_STEPS, MAX_SHRINKS, MIN_INPUTS, STEPS_PER_INPUT } from "./limits.ts";
import { bitLength, ones } from "./machine/bits.ts";
import { type Program, run } from "./machine/program.ts";
import { type Difference, Observation } from "./observe.ts";

export interface Effort {
  /** How many random inputs to try. */
  readonly inputs: number;
  readonly seed: number;
}

/** The ways in which a run can end without showing a difference. */
const NO_RUNS = {
  same: 0,
  /** They agree, but all of BEFORE's results are undefined. */
  allUndef: 0,
  /** BEFORE has undefined behaviour. */
  undefined: 0,
  /** BEFORE, or else AFTER, runs past the step limit. */
  tooLong: 0,
  afterTooLong: 0,
  /** They differ only in results that may be rounded in other ways. */
  inexact: 0,
};
type Agreement = keyof typeof NO_RUNS;

export interface SearchResult {
  readonly counts: Readonly<Record<Agreement, number>>;
  /** How many inputs there are, if all have been tried. */
  readonly exhausted?: number;
  /** The last undefined behaviour of BEFORE. */
  readonly undefinedReason?: string;
  /** The programs' cells hold the values of this run. */
  readonly witness?: { readonly input: Input; readonly difference: Difference };
}

/** One input in this many is an earlier one, nudged towards a comparison's edge. */
const NUDGE_PERIOD = 4;
/** All inputs are tried if there are at most this many for each that was asked for. */
const EXHAUSTIVE_FACTOR = 33;

export class Search {
  readonly #before: Program;
  readonly #after: Program;
  readonly #counts = { ...NO_RUNS };
  #undefinedReason: string | undefined;
  #steps = 0;

  constructor(before: Program, after: Program) {
    this.#before = before;
    this.#after = after;
  }

  /** Tries random inputs, and then every input if there are few enough. */
  run({ inputs, seed }: Effort, hints: Hints): SearchResult {
    const sampler = new Sampler(seed, hints);
    const comparisons = [...this.#before.comparisons, ...this.#after.comparisons];
    const budget = inputs * STEPS_PER_INPUT;
    let [bits, last] = [0, Input.of([], "zeros")];
    for (let tried = 0; tried < inputs && (tried < MIN_INPUTS || this.#steps < budget); tried++) {
      const nudges = tried % NUDGE_PERIOD === NUDGE_PERIOD - 1 && comparisons.length > 0 && last.draws.length > 0;
      if (nudges) last = sampler.nudged(last.draws, comparisons);
      else if (tried > 0) last = sampler.fresh();
      if (this.#differs(last)) return this.#findings(last);
      bits = Math.max(bits, usedBits(last));
      if (tried >= 4 * MIN_INPUTS && 2 ** bits < inputs) break;
    }
    const tried = Object.values(this.#counts).reduce((sum, count) => sum + count);
    const isAffordable = (this.#steps / tried) * 2 ** bits < 2 * budget;
    return 2 ** bits <= EXHAUSTIVE_FACTOR * inputs && isAffordable ? this.#tryAll(sampler, bits) : this.#findings();
  }

  #tryAll(sampler: Sampler, bits: number): SearchResult {
    let isComplete = true;
    for (let number = 0; number < 2 ** bits; number++) {
      const input = sampler.numbered(number);
      if (this.#differs(input)) return this.#findings(input);
      isComplete &&= usedBits(input) <= bits;
    }
    return { ...this.#findings(), exhausted: isComplete ? 2 ** bits : undefined };
  }

  #findings(differing?: Input): SearchResult {
    const input = differing && this.#shrink(differing);
    const witness = input && { input, difference: this.#trial(input) as Difference };
    return { counts: this.#counts, undefinedReason: this.#undefinedReason, witness };
  }

  #differs(input: Input): boolean {
    const result = this.#trial(input);
    if (typeof result !== "string") return true;
    this.#counts[result]++;
    return false;
  }

  #trial(input: Input): Agreement | Difference {
    const { machine, inexact } = this.#before;
    const strict = this.#runBoth(input);
    if (typeof strict === "string" || inexact.size === 0) return strict;
    machine.isRelaxed = true;
    const relaxed = this.#runBoth(input);
    machine.isRelaxed = false;
    return typeof relaxed === "string" ? "inexact" : relaxed;
  }

  #runBoth(input: Input): Agreement | Difference {
    const [before, after] = [this.#before, this.#after];
    const first = run(before, input, before.size + LOOP_STEPS, Infinity);
    this.#steps += before.machine.steps;
    if (first.stop?.kind === "limit") return "tooLong";
    if (first.stop?.kind === "undefined") {
      this.#undefinedReason = first.stop.reason;
      return "undefined";
    }
    const { stop, site } = run(after, input, Infinity, AFTER_SLACK * (first.blocksRun + after.blocks.size));
    this.#steps += after.machine.steps;
    if (stop?.kind === "limit") return "afterTooLong";
    if (stop?.kind === "undefined") return { kind: "undefined", reason: stop.reason, site };
    const observation = new Observation(before.machine, after.machine);
    const difference = observation.difference(first.stop !== undefined);
    // A memcpy or memset too long to run ends both versions early, so only its operands can be compared.
    if (first.stop?.kind === "longBlock") return difference?.kind === "value" ? difference : "tooLong";
    return difference ?? (observation.sawDefinedResult ? "same" : "allUndef");
  }

  /** Clears ever shorter runs of bits, for as long as the programs still differ. */
  #shrink(input: Input): Input {
    let best = { values: input.draws.map(({ value }) => value), undefFill: input.undefFill };
    const deadline = this.#steps + MAX_SHRINKS * STEPS_PER_INPUT;
    let attempts = 0;
    const tryOut = (values: bigint[], undefFill: UndefFill): void => {
      if (attempts++ > MAX_SHRINKS || this.#steps > deadline) return;
      const candidate = Input.of(values, undefFill);
      if (typeof this.#trial(candidate) !== "string")
        best = { values: candidate.draws.map(({ value }) => value), undefFill };
    };
    tryOut(best.values, "zeros");
    if (best.undefFill !== "zeros") tryOut(best.values, "ones");
    const widest = best.values.reduce((most, value) => Math.max(most, bitLength(value)), 1);
    for (let length = 2 ** Math.ceil(Math.log2(widest)); length >= 1; length /= 2) {
      for (let index = 0; index < best.values.length; index++) {
        for (let start = Math.floor(bitLength(best.values[index]) / length) * length; start >= 0; start -= length) {
          const value = best.values[index] ?? 0n;
          const cleared = value & ~(ones(length) << BigInt(start));
          if (cleared !== value && attempts <= MAX_SHRINKS) tryOut(best.values.with(index, cleared), best.undefFill);
        }
      }
    }
    return Input.of(best.values, best.undefFill);
  }
}

function usedBits({ draws }: Input): number {
  return draws.reduce((sum, { shape }) => sum + shape.used * shape.type.count, 0);
}
