// What is known of a value's bits, and what each operation makes of that.
import { highBits, isPowerOfTwo, leadingZeros, lowBits, signBit, trailingZeros } from "./bits.ts";

/** For a vector, what holds for every element. */
export interface KnownBits {
  readonly width: number;
  /** The bits that are surely 0. */
  readonly zeros: bigint;
  /** The bits that are surely 1. */
  readonly ones: bigint;
}

/** Cuts the masks to the width. */
export function known(width: number, zeros: bigint = 0n, ones: bigint = 0n): KnownBits {
  return { width, zeros: BigInt.asUintN(width, zeros), ones: BigInt.asUintN(width, ones) };
}

export function exactly(width: number, value: bigint): KnownBits {
  return known(width, ~value, value);
}

/** A value that fits in its lowest `count` bits. */
export function fitsIn(width: number, count: number): KnownBits {
  return known(width, ~lowBits(count));
}

export function isUnknown({ zeros, ones }: KnownBits): boolean {
  return zeros === 0n && ones === 0n;
}

export function maximum({ width, zeros }: KnownBits): bigint {
  return BigInt.asUintN(width, ~zeros);
}

/** What holds whichever of the two the value is. */
export function either(a: KnownBits, b: KnownBits): KnownBits {
  return known(a.width, a.zeros & b.zeros, a.ones & b.ones);
}

/** Applies a function that only moves or copies bits. */
export function rearranged(value: KnownBits, width: number, move: (bits: bigint) => bigint): KnownBits {
  return known(width, move(value.zeros), move(value.ones));
}

/** Truncates, or extends with unknown bits. */
export function resized(value: KnownBits, width: number): KnownBits {
  return known(width, value.zeros, value.ones);
}

export function zeroExtended(value: KnownBits, width: number): KnownBits {
  return known(width, value.zeros | ~lowBits(value.width), value.ones);
}

export function signExtended(value: KnownBits, width: number, from: number = value.width): KnownBits {
  return rearranged(value, width, (bits) => BigInt.asIntN(from, bits));
}

export function and(a: KnownBits, b: KnownBits): KnownBits {
  return known(a.width, a.zeros | b.zeros, a.ones & b.ones);
}

export function or(a: KnownBits, b: KnownBits): KnownBits {
  return known(a.width, a.zeros & b.zeros, a.ones | b.ones);
}

export function xor(a: KnownBits, b: KnownBits): KnownBits {
  return known(a.width, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros));
}

function flipped(value: KnownBits, mask: bigint): KnownBits {
  return xor(value, exactly(value.width, mask));
}

/** A bit of the sum is known where both inputs are, and the least and the greatest sum carry alike. */
export function add(a: KnownBits, b: KnownBits, carry: bigint = 0n): KnownBits {
  const least = a.ones + b.ones + carry;
  const greatest = maximum(a) + maximum(b) + carry;
  const certain = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ greatest);
  return known(a.width, ~least & certain, least & certain);
}

export function subtract(a: KnownBits, b: KnownBits): KnownBits {
  return add(a, flipped(b, -1n), 1n);
}

export function multiply(a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  const knownLow = (value: KnownBits): number => trailingZeros(width, ~(value.zeros | value.ones));
  const zeroLow = (value: KnownBits): number => trailingZeros(width, ~value.zeros);
  const low = lowBits(Math.min(knownLow(a) + zeroLow(b), knownLow(b) + zeroLow(a), width));
  const product = (a.ones & lowBits(knownLow(a))) * (b.ones & lowBits(knownLow(b)));
  const greatest = maximum(a) * maximum(b);
  const high = greatest > lowBits(width) ? 0n : highBits(width, leadingZeros(width, greatest));
  return known(width, high | (~product & low), product & low);
}

function unsignedMaximum(a: KnownBits, b: KnownBits): KnownBits {
  if (a.ones >= maximum(b)) return a;
  if (b.ones >= maximum(a)) return b;
  // If `value` is the maximum, it is at least `bound`: up to the first bit where it may exceed it, it has bound's ones.
  const winning = (value: KnownBits, bound: bigint): KnownBits => {
    const level = highBits(value.width, leadingZeros(value.width, ~(value.zeros | bound)));
    return known(value.width, value.zeros, value.ones | (bound & level));
  };
  return either(winning(a, b.ones), winning(b, a.ones));
}

/** Flipping the right bits turns each order into the unsigned one. */
export function extreme(kind: "umax" | "umin" | "smax" | "smin", a: KnownBits, b: KnownBits): KnownBits {
  const mask = { umax: 0n, umin: -1n, smax: signBit(a.width), smin: ~signBit(a.width) }[kind];
  return flipped(unsignedMaximum(flipped(a, mask), flipped(b, mask)), mask);
}

export type ShiftKind = "shl" | "lshr" | "ashr";

function shiftedBy(kind: ShiftKind, value: KnownBits, amount: bigint): KnownBits {
  const { width, zeros, ones } = value;
  if (kind === "shl") return known(width, ~(~zeros << amount), ones << amount);
  if (kind === "lshr") return known(width, ~(maximum(value) >> amount), ones >> amount);
  return rearranged(value, width, (bits) => BigInt.asIntN(width, bits) >> amount);
}

/** What holds for every amount that is possible. With none in range the result is poison, and is taken as 0. */
export function shift(kind: ShiftKind, value: KnownBits, amount: KnownBits): KnownBits {
  const width = BigInt(value.width);
  if (amount.ones >= width) return exactly(value.width, 0n);
  if (isUnknown(value)) return shiftedBy(kind, value, amount.ones);
  const most = maximum(amount);
  const last = isPowerOfTwo(value.width) ? most % width : most < width ? most : width - 1n;
  let result = shiftedBy(kind, value, amount.ones);
  for (let candidate = amount.ones + 1n; candidate <= last && !isUnknown(result); candidate++) {
    const isPossible = (candidate & amount.zeros) === 0n && (candidate & amount.ones) === amount.ones;
    if (isPossible) result = either(result, shiftedBy(kind, value, candidate));
  }
  return result;
}

/** The `length` bits from `offset` on, with zeros above them. */
export function bitField(value: KnownBits, offset: KnownBits, length: KnownBits): KnownBits {
  const limited = (count: bigint): bigint => lowBits(Math.min(Number(count), value.width));
  return and(shift("lshr", value, offset), known(value.width, ~limited(maximum(length)), limited(length.ones)));
}

/** How many leading bits surely equal the sign, the sign included. */
export function signBitsOf({ width, zeros, ones }: KnownBits): number {
  return Math.max(1, leadingZeros(width, ~zeros), leadingZeros(width, ~ones));
}
