import type { Random } from "../../../support/random.ts";
import { ones } from "../machine/bits.ts";
import type { Format } from "../opcodes/soft-float.ts";

/** Exponents at the limits of integer types and of narrower formats. */
const EDGE_EXPONENTS = [
  -149, -126, -25, -24, -14, -1, 0, 7, 8, 10, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 127, 128,
];
/** The stored fraction bits of narrower formats. */
const NARROWER = [10, 23, 52];

/** Zeros, infinities, NaNs and subnormals, but mostly numbers that are edge cases of rounding or conversion. */
export function sampleFloat(random: Random, { fractionBits, bias, signBit }: Format): bigint {
  const exponent = sampleExponent(random, bias);
  const fraction = sampleFraction(random, fractionBits, exponent - bias);
  return (random.chance(35) ? signBit : 0n) | (BigInt(exponent) << BigInt(fractionBits)) | fraction;
}

/** Zero or one, with either sign. */
export function sampleUnit(random: Random, { fractionBits, bias, signBit }: Format): bigint {
  return (random.chance(50) ? signBit : 0n) | (random.chance(50) ? BigInt(bias) << BigInt(fractionBits) : 0n);
}

function sampleExponent(random: Random, bias: number): number {
  const highest = 2 * bias + 1;
  let power: number;
  if (random.chance(50)) power = random.below(12) - 3;
  else power = random.chance(50) ? random.below(66) : random.pick(EDGE_EXPONENTS);
  if (random.chance(25)) return random.pick([0, 0, 0, 1, highest - 1, highest, highest, highest]);
  if (random.chance(10)) return random.below(highest);
  return Math.min(Math.max(bias + power - random.below(2), 0), highest - 1);
}

function sampleFraction(random: Random, width: number, power: number): bigint {
  if (random.chance(30)) return 0n;
  if (random.chance(20)) return random.pick([1n, ones(width), ones(width - 1), 1n << BigInt(width - 1)]);
  if (random.chance(45)) return random.bits(width);
  // At or beside a tie, when it is rounded to an integer or to a narrower format.
  const kept = random.pick([power, random.pick(NARROWER), random.below(4)]);
  if (kept < 0 || kept >= width) return random.bits(width);
  const tie = ((random.bits(kept) << 1n) | 1n) << BigInt(width - kept - 1);
  return (tie + random.pick([0n, 0n, 1n, -1n])) & ones(width);
}

/** An integer at or beside a tie, when it is rounded to a float. Rounding it twice shows there. */
export function sampleTie(random: Random, width: number): bigint {
  const length = Math.max(width - (random.chance(50) ? random.below(4) : random.below(width)), 1);
  const precisions = [8, ...NARROWER.map((bits) => bits + 1)].filter((bits) => bits < length);
  if (precisions.length === 0) return random.bits(length);
  const kept = random.pick(precisions);
  const tie = ((((1n << BigInt(kept - 1)) | random.bits(kept)) << 1n) | 1n) << BigInt(length - kept - 1);
  const value = tie + random.pick([0n, 1n, -1n, 1n, -1n]);
  return random.chance(25) ? -value : value;
}
