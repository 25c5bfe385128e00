// Looks for an input on which two programs differ, and reduces it.
import { s1 } from "../target/types.ts";
import { addedAccess } from "./footprint.ts";
import type { Hints } from "./inputs/hints.ts";
import { Input, type UndefFill } from "./inputs/input.ts";
import { Sampler } from "./inputs/sampler.ts";
import { plainShape } from "./inputs/shapes.ts";
import { AFTER_SLACK, LOOP_STEPS, MAX_SHRINKS, MIN_INPUTS, STEPS_PER_INPUT } from "./limits.ts";
import { bitLength, ones } from "./machine/bits.ts";
import { Evaluator } from "./machine/evaluator.ts";
import { Layout } from "./machine/layout.ts";
import { Machine } from "./machine/machine.ts";
import type { Program } from "./machine/program.ts";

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
  /** The run does not tell whether they agree. */
  doubtful: 0,
};
type Agreement = keyof typeof NO_RUNS;

export interface Witness {
  readonly input: Input;
  readonly difference: Difference;
  readonly layout: Layout;
}

export interface SearchResult {
  readonly counts: Readonly<Record<Agreement, number>>;
  /** How many inputs there are, if all have been tried. */
  readonly exhausted?: number;
  /** The last undefined behaviour of BEFORE. */
  readonly undefinedReason?: string;
  /** Why the first doubtful run is so. */
  readonly doubt?: string;
  /** Whether BEFORE has results to compare, defined or not. */
  readonly hasResults: boolean;
  /** The programs' variables hold the values of this run. */
  readonly witness?: Witness;
}

/** All inputs are tried if there are at most this many for each that was asked for. */
const EXHAUSTIVE_FACTOR = 33;

export const OVERSTATED = "it rests on bits that come from undefined ones, and may not be as free as those";

export class Search {
  readonly #before: Evaluator;
  readonly #after: Evaluator;
  /** Why a difference may be none. */
  readonly #leniencies: readonly string[];
  readonly #counts = { ...NO_RUNS };
  #undefinedReason: string | undefined;
  #doubt: string | undefined;
  #hasResults = false;
  #layout!: Layout;
  #steps = 0;

  constructor(before: Program, after: Program) {
    this.#before = new Evaluator(before);
    this.#after = new Evaluator(after);
    const invariant = before.hasInvariantLoad ? ["an invariant load may move"] : [];
    this.#leniencies = [...before.leniencies, ...after.leniencies, ...invariant];
  }

  /** Tries one input that a solver has found. */
  confirm(input: Input): Witness | undefined {
    return this.#differs(input) ? this.#findings(input).witness : undefined;
  }

  /** Tries random inputs, and then every input if there are few enough. */
  run({ inputs, seed }: Effort, hints: Hints): SearchResult {
    const sampler = new Sampler(seed, hints);
    const comparisons = [...this.#before.program.comparisons, ...this.#after.program.comparisons];
    const budget = inputs * STEPS_PER_INPUT;
    let [bits, last] = [0, Input.of([], "zeros")];
    for (let tried = 0; tried < inputs && (tried < MIN_INPUTS || this.#steps < budget); tried++) {
      if (tried > 0) last = sampler.next(last, comparisons);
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
    const witness = input && { input, difference: this.#trial(input) as Difference, layout: this.#layout };
    const [counts, undefinedReason, doubt, hasResults] = [
      this.#counts,
      this.#undefinedReason,
      this.#doubt,
      this.#hasResults,
    ];
    return { counts, undefinedReason, doubt, hasResults, witness };
  }

  #differs(input: Input): boolean {
    const result = this.#trial(input);
    if (typeof result !== "string") return true;
    this.#counts[result]++;
    return false;
  }

  #doubtful(reason: string): Agreement {
    this.#doubt ??= reason;
    return "doubtful";
  }

  #trial(input: Input): Agreement | Difference {
    const strict = this.#runBoth(input, false);
    if (typeof strict === "string" || this.#leniencies.length === 0) return strict;
    const lenient = this.#runBoth(input, true);
    if (typeof lenient === "string") return this.#doubtful(`results differ, but ${this.#leniencies[0]}`);
    return this.#before.program.leniencies.size > 0 ? lenient : this.#runBoth(input, false);
  }

  #runBoth(input: Input, isLenient: boolean): Agreement | Difference {
    const { world, hasInvariantLoad } = this.#before.program;
    world.isLenient.value = isLenient ? 1n : 0n;
    for (const [name, flag] of world.flags) flag.value = input.named(name, plainShape(s1)).value;
    const layout = (this.#layout = new Layout(world, input));
    if (!layout.fits) return this.#doubtful("its objects do not fit in their address space");
    const othersRun = (): boolean => !(isLenient && hasInvariantLoad);
    const before = new Machine(input, layout, undefined, othersRun);
    const first = this.#before.run(before, this.#before.size + LOOP_STEPS, Infinity);
    this.#steps += before.steps;
    if (first.stop?.kind === "limit") return this.#doubtful("on some inputs it runs past the step limit");
    // What comes before a call counts even if undefined behaviour follows, as the call may not return.
    const exit =
      first.stop?.kind === "undefined" ? before.events.findLastIndex(({ kind }) => kind.mayExit) + 1 : undefined;
    if (exit !== undefined) this.#undefinedReason = first.stop!.reason;
    if (exit !== undefined && before.isOverstated) return this.#doubtful(OVERSTATED);
    if (exit === 0) return "undefined";
    this.#hasResults ||=
      before.writes.length > 0 ||
      before.memory.touches.some(({ isStore }) => isStore) ||
      before.events.some(({ values }) => values.length > 0);
    const after = new Machine(input, layout, before, othersRun);
    const { stop, site } = this.#after.run(
      after,
      Infinity,
      AFTER_SLACK * (first.blocksRun + this.#after.program.blocks.length),
    );
    this.#steps += after.steps;
    const hasExited = exit !== undefined && after.events.length >= exit;
    if (stop?.kind === "limit" && !hasExited)
      return this.#doubtful("on some inputs only the second version runs past the step limit");
    const observation = new Observation(before, after);
    const isUndefined = stop?.kind === "undefined" && !hasExited;
    // Once an event has been split or dropped, the two no longer see the same memory.
    const difference = isUndefined
      ? observation.difference(true, after.events.length)
      : (observation.difference(first.stop !== undefined, exit) ??
        (hasExited ? undefined : addedAccess(before, after, isLenient)));
    const mayChange = difference?.kind === "event" && (difference.before?.mayChange ?? difference.after?.mayChange);
    if (mayChange) return this.#doubtful(mayChange);
    if (isUndefined) return { kind: "undefined", reason: stop.reason, site };
    if (difference) return difference;
    if (hasExited) return "undefined";
    if (!observation.sawDefinedResult) return "allUndef";
    const isUnsure = before.isOverstated && observation.reliedOnMasks;
    return isUnsure ? this.#doubtful(OVERSTATED) : "same";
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
