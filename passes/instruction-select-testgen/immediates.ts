// Values that satisfy immediate predicates. Likely values come from the predicates' own text, and the evaluator judges them.
import { getOrAdd } from "../../support/maps.ts";
import { type FloatFormat, floatFromNumber } from "../mir/floats.ts";
import type { Constant, CxxEvaluator } from "../rules/cxx/evaluator.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import type { ImmediatePredicate } from "../rules/rule.ts";
import { MAX_SCANNED_VALUE } from "./limits.ts";

/** An unchecked immediate is often a mode or a lane index, so only the first few values are used. */
export const FREE_VALUES = 3;

function range(from: bigint, to: bigint): bigint[] {
  return Array.from({ length: Number(to - from) + 1 }, (_, index) => from + BigInt(index));
}

const around = (value: bigint): bigint[] => [value - 1n, value, value + 1n];
const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

/** Small numbers, and the masks and repeated bytes that encodings are made of. */
const USUAL_INTEGERS = [
  ...range(1n, 17n),
  0n,
  ...range(-4n, -1n).reverse(),
  ...range(3n, 63n).flatMap((shift) => [...around(1n << shift), ...around(-(1n << shift))]),
  ...range(1n, 7n).flatMap((byte) => [0xffn << (8n * byte), ~(0xffn << (8n * byte)), 0xffffn << (8n * byte)]),
  ...[0x1234n, 0x12345n, 0x12345678n, 0x123456789abcdefn].flatMap((value) => [value, -value]),
  ...[0x00ff00ff00ff00ffn, 0x5555555555555555n].flatMap((value) => [value, ~value]),
];

const USUAL_FLOATS = [1, 0.5, 2, 0, -0, -1, 1.5, 0.1, 2 ** -7, 2 ** 15, 2 ** 33, Infinity, -Infinity, Number.NaN];

/** A literal may be a bound, a width, or a shift of either. */
function derivedFrom(literals: readonly bigint[]): bigint[] {
  const widths = literals.filter((value) => value > 0n && value <= 64n);
  const bounds = [...literals, ...widths.flatMap((width) => [1n << width, 1n << (width - 1n)])];
  const scaled = bounds.flatMap((bound) => widths.flatMap((shift) => [(bound - 1n) << shift, bound << shift]));
  const mixed = literals.flatMap((a) => literals.flatMap((b) => [a + b, a - b, a * b]));
  return [...bounds.flatMap((bound) => [...around(bound), ...around(-bound)]), ...scaled, ...mixed];
}

/** The top of a range comes first, since a test there notices when the range shrinks. */
function ranked(accepted: readonly bigint[], accepts: (value: bigint) => boolean): bigint[] {
  const byMagnitude = accepted.toSorted((a, b) => Number(magnitude(a) - magnitude(b)) || Number(b - a));
  const top = byMagnitude.find((value) => value > 0n && accepts(value - 1n) && !accepts(value + 1n));
  const small = byMagnitude.filter((value) => value > 0n && value <= MAX_SCANNED_VALUE).reverse();
  return [...new Set([...(top === undefined ? [] : [top]), ...small, ...byMagnitude])];
}

/** Appends the accepted values that are one bit off a likely one, since only they may show that a predicate is too loose. */
function withNeighbours(values: bigint[], width: number, accepts: (value: bigint) => boolean): bigint[] {
  const samples = values.length > FREE_VALUES ? [values[0], values[values.length >> 1], values[values.length - 1]] : [];
  const flipped = samples.flatMap((value) =>
    range(0n, BigInt(width - 1)).map((bit) => BigInt.asIntN(width, value ^ (1n << bit))),
  );
  return [...new Set([...values, ...flipped.filter(accepts)])];
}

function keyOf(predicates: readonly ImmediatePredicate[], type: number | string, { subtarget }: EvalContext): string {
  return [type, subtarget.triple.text, ...predicates.map(({ input, code }) => input + code)].join("\0");
}

export class ImmediateSolver {
  readonly #evaluator: CxxEvaluator;
  readonly #solutions = new Map<string, readonly bigint[]>();

  constructor(evaluator: CxxEvaluator) {
    this.#evaluator = evaluator;
  }

  /** Signed values of `width` bits, the best for a test first. What cannot be evaluated counts as satisfied. */
  integers(predicates: readonly ImmediatePredicate[], width: number, situation: EvalContext): readonly bigint[] {
    return getOrAdd(this.#solutions, keyOf(predicates, width, situation), () => {
      const wrapped = (values: bigint[]): bigint[] => [...new Set(values.map((value) => BigInt.asIntN(width, value)))];
      const literals = predicates.flatMap(({ code }) => this.#evaluator.constantsIn(code));
      const accepts = (value: bigint): boolean =>
        BigInt.asIntN(width, value) === value &&
        this.#accepts(predicates, { width, bits: BigInt.asUintN(width, value) }, situation);
      const likely = wrapped([...USUAL_INTEGERS, ...derivedFrom(literals)]).filter(accepts);
      if (predicates.every(({ code }) => this.#evaluator.whyUnsupported(code))) return likely;
      if (likely.length > 0) return withNeighbours(ranked(likely, accepts), width, accepts);
      const scanned = [0n, ...literals].flatMap((mid) => range(mid - MAX_SCANNED_VALUE, mid + MAX_SCANNED_VALUE));
      return ranked(wrapped(scanned).filter(accepts), accepts);
    });
  }

  /** The bit patterns of floats that satisfy the predicates. */
  floats(predicates: readonly ImmediatePredicate[], format: FloatFormat, situation: EvalContext): readonly bigint[] {
    return getOrAdd(this.#solutions, keyOf(predicates, format, situation), () => {
      const literals = predicates.flatMap(({ code }) => code.match(/\d+\.\d*(e[-+]?\d+)?/gi) ?? []).map(Number);
      const numbers = [...USUAL_FLOATS, ...literals.flatMap((value) => [value, -value])];
      const raw = predicates.flatMap(({ code }) => this.#evaluator.constantsIn(code)).filter((bits) => bits >= 0n);
      const patterns = new Set([...numbers.map((value) => floatFromNumber(format, value)), ...raw]);
      return [...patterns].filter((bits) => this.#accepts(predicates, { format, bits }, situation));
    });
  }

  #accepts(predicates: readonly ImmediatePredicate[], constant: Constant, situation: EvalContext): boolean {
    return predicates.every((predicate) => {
      const outcome = this.#evaluator.immediate(predicate, constant, situation);
      return outcome.known ? outcome.value : this.#evaluator.whyUnsupported(predicate.code) !== undefined;
    });
  }
}
