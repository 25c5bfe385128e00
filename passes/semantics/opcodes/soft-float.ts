// IEEE 754 arithmetic in any binary format: compute exactly, then round once.
import { bitLength, ones } from "../machine/bits.ts";

export interface Format {
  readonly fractionBits: number;
  readonly bias: number;
  readonly signBit: bigint;
  readonly infinity: bigint;
  readonly quietBit: bigint;
}

function describe(width: number, fractionBits: number): Format {
  return {
    fractionBits,
    bias: 2 ** (width - fractionBits - 2) - 1,
    signBit: 1n << BigInt(width - 1),
    infinity: ones(width - 1) ^ ones(fractionBits),
    quietBit: 1n << BigInt(fractionBits - 1),
  };
}

export const SINGLE = describe(32, 23);
export const DOUBLE = describe(64, 52);
const FORMATS = new Map([
  [16, describe(16, 10)],
  [32, SINGLE],
  [64, DOUBLE],
  [128, describe(128, 112)],
]);

const BFLOAT = describe(16, 7);

export function formatOfWidth(width: number, isBfloat: boolean = false): Format | undefined {
  return isBfloat ? BFLOAT : FORMATS.get(width);
}

/** A float of unlimited precision. A finite one has the magnitude `digits * 2 ** scale`. */
export interface ExactFloat {
  readonly kind: "finite" | "infinite" | "quiet" | "signaling";
  readonly isNegative: boolean;
  readonly digits: bigint;
  readonly scale: number;
}

/** To nearest with ties to `even` or `away` from zero, or towards `zero`, +inf (`up`) or -inf (`down`). */
export type RoundingMode = "even" | "away" | "zero" | "up" | "down";

export const NAN: ExactFloat = { kind: "quiet", isNegative: false, digits: 0n, scale: 0 };

function finite(isNegative: boolean, digits: bigint, scale: number): ExactFloat {
  return { kind: "finite", isNegative, digits, scale };
}

const infinite = (isNegative: boolean): ExactFloat => ({ kind: "infinite", isNegative, digits: 0n, scale: 0 });

/** Whether a decoded float is a quiet or a signaling NaN. */
export const isNan = ({ kind }: ExactFloat): boolean => kind === "quiet" || kind === "signaling";
export const isZero = ({ kind, digits }: ExactFloat): boolean => kind === "finite" && digits === 0n;
export const negated = (x: ExactFloat): ExactFloat => ({ ...x, isNegative: !x.isNegative });
export const fromInteger = (value: bigint): ExactFloat => finite(value < 0n, value < 0n ? -value : value, 0);
const signedDigits = ({ isNegative, digits }: ExactFloat): bigint => (isNegative ? -digits : digits);

export function decode({ fractionBits, bias, signBit, infinity, quietBit }: Format, bits: bigint): ExactFloat {
  const isNegative = bits >= signBit;
  const magnitude = isNegative ? bits - signBit : bits;
  if (magnitude === infinity) return infinite(isNegative);
  if (magnitude > infinity) return { ...NAN, kind: bits & quietBit ? "quiet" : "signaling", isNegative };
  const exponent = Math.max(Number(magnitude >> BigInt(fractionBits)), 1);
  // What is left of the exponent field is the leading one, or nothing for a subnormal.
  const digits = magnitude - (BigInt(exponent - 1) << BigInt(fractionBits));
  return finite(isNegative, digits, exponent - bias - fractionBits);
}

/** Rounds to the nearest, and ties to even. */
export function encode({ fractionBits, bias, signBit, infinity, quietBit }: Format, x: ExactFloat): bigint {
  if (isNan(x)) return infinity | quietBit;
  const sign = x.isNegative ? signBit : 0n;
  if (x.kind === "infinite") return sign | infinity;
  if (x.digits === 0n) return sign;
  const leastScale = 1 - bias - fractionBits;
  const scale = Math.max(x.scale + bitLength(x.digits) - 1 - fractionBits, leastScale);
  // A leading one, or a carry out of the fraction, adds itself to the exponent field.
  const magnitude = (BigInt(scale - leastScale) << BigInt(fractionBits)) + digitsAt(x, scale, "even");
  return sign | (magnitude < infinity ? magnitude : infinity);
}

/** The magnitude in units of `2 ** scale`. */
function digitsAt({ digits, scale: own, isNegative }: ExactFloat, scale: number, rounding: RoundingMode): bigint {
  if (own >= scale) return digits << BigInt(own - scale);
  const dropped = BigInt(Math.min(scale - own, bitLength(digits) + 1));
  const kept = digits >> dropped;
  const rest = digits - (kept << dropped);
  if (rest === 0n || rounding === "zero") return kept;
  if (rounding === "up" || rounding === "down") return isNegative === (rounding === "down") ? kept + 1n : kept;
  const half = 1n << (dropped - 1n);
  return rest > half || (rest === half && (rounding === "away" || (kept & 1n) === 1n)) ? kept + 1n : kept;
}

export function roundToWhole(x: ExactFloat, rounding: RoundingMode): ExactFloat {
  return x.kind === "finite" && x.scale < 0 ? finite(x.isNegative, digitsAt(x, 0, rounding), 0) : x;
}

/** Rounds a decoded float to an integer. An infinity or a NaN gives `undefined`. */
export function floatToInteger(x: ExactFloat, rounding: RoundingMode): bigint | undefined {
  return x.kind === "finite" ? signedDigits(finite(x.isNegative, digitsAt(x, 0, rounding), 0)) : undefined;
}

export function add(x: ExactFloat, y: ExactFloat): ExactFloat {
  if (isNan(x) || isNan(y)) return NAN;
  if (x.kind === "infinite") return y.kind === "infinite" && x.isNegative !== y.isNegative ? NAN : x;
  if (y.kind === "infinite") return y;
  const scale = Math.min(x.scale, y.scale);
  const sum = (signedDigits(x) << BigInt(x.scale - scale)) + (signedDigits(y) << BigInt(y.scale - scale));
  return sum === 0n ? finite(x.isNegative && y.isNegative, 0n, 0) : { ...fromInteger(sum), scale };
}

export function multiply(x: ExactFloat, y: ExactFloat): ExactFloat {
  if (isNan(x) || isNan(y)) return NAN;
  const isNegative = x.isNegative !== y.isNegative;
  if (x.kind === "infinite" || y.kind === "infinite") return isZero(x) || isZero(y) ? NAN : infinite(isNegative);
  return finite(isNegative, x.digits * y.digits, x.scale + y.scale);
}

/** More bits than any format has, so that the lowest can serve as a sticky bit. */
const GUARD_DIGITS = 240;

export function divide(x: ExactFloat, y: ExactFloat): ExactFloat {
  if (isNan(x) || isNan(y) || (isZero(x) && isZero(y))) return NAN;
  const isNegative = x.isNegative !== y.isNegative;
  if (y.kind === "infinite") return x.kind === "infinite" ? NAN : finite(isNegative, 0n, 0);
  if (x.kind === "infinite" || isZero(y)) return infinite(isNegative);
  const dividend = x.digits << BigInt(GUARD_DIGITS);
  const inexact = dividend % y.digits === 0n ? 0n : 1n;
  return finite(isNegative, (dividend / y.digits) | inexact, x.scale - y.scale - GUARD_DIGITS);
}

/** As C's `fmod`. */
export function remainder(x: ExactFloat, y: ExactFloat): ExactFloat {
  if (x.kind !== "finite" || isNan(y) || isZero(y)) return NAN;
  if (y.kind === "infinite") return x;
  const scale = Math.min(x.scale, y.scale);
  return finite(x.isNegative, digitsAt(x, scale, "zero") % digitsAt(y, scale, "zero"), scale);
}

export function squareRoot(x: ExactFloat): ExactFloat {
  if (isZero(x)) return x;
  if (isNan(x) || x.isNegative) return NAN;
  if (x.kind === "infinite") return x;
  const shift = GUARD_DIGITS + (x.scale & 1);
  const square = x.digits << BigInt(shift);
  let root = BigInt(Math.ceil(Math.sqrt(Number(square)) * (1 + 2 ** -40)));
  for (let next; (next = (root + square / root) >> 1n) < root; ) root = next;
  return finite(false, root * root === square ? root : root | 1n, (x.scale - shift) / 2);
}

const scratch = new DataView(new ArrayBuffer(8));

export function toNumber(x: ExactFloat): number {
  scratch.setBigUint64(0, encode(DOUBLE, x));
  return scratch.getFloat64(0);
}

export function fromNumber(value: number): ExactFloat {
  scratch.setFloat64(0, value);
  return decode(DOUBLE, scratch.getBigUint64(0));
}
