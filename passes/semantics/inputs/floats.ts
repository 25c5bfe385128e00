import { ones } from "../machine/bits.ts";
import type { Format } from "../opcodes/soft-float.ts";
import type { Noise } from "./noise.ts";

/** Powers of two at which an integer type or a narrower format runs out. */
const LANDMARKS = [-149, -126, -25, -24, -14, -1, 0, 7, 8, 10, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 127, 128];
/** The stored fraction bits of narrower formats. */
const NARROWER = [10, 23, 52];

/** Zeros, infinities, NaNs and subnormals, but mostly numbers at which rounding or conversion has a choice to make. */
export function sampleFloat(noise: Noise, { fractionBits, bias, signBit }: Format): bigint {
  const highest = 2 * bias + 1;
  const power = noise.chance(50) ? noise.below(12) - 3 : noise.chance(50) ? noise.below(66) : noise.pick(LANDMARKS);
  const exponent = noise.chance(25)
    ? noise.pick([0, 0, 0, 1, highest - 1, highest, highest, highest])
    : noise.chance(10)
      ? noise.below(highest)
      : Math.min(Math.max(bias + power - noise.below(2), 0), highest - 1);
  const fraction = sampleFraction(noise, fractionBits, exponent - bias);
  return (noise.chance(35) ? signBit : 0n) | (BigInt(exponent) << BigInt(fractionBits)) | fraction;
}

function sampleFraction(noise: Noise, width: number, power: number): bigint {
  if (noise.chance(30)) return 0n;
  if (noise.chance(20)) return noise.pick([1n, ones(width), ones(width - 1), 1n << BigInt(width - 1)]);
  if (noise.chance(45)) return noise.bits(width);
  // At or beside a tie, when it is rounded to an integer or to a narrower format.
  const kept = noise.pick([power, noise.pick(NARROWER), noise.below(4)]);
  if (kept < 0 || kept >= width) return noise.bits(width);
  const tie = ((noise.bits(kept) << 1n) | 1n) << BigInt(width - kept - 1);
  return (tie + noise.pick([0n, 0n, 1n, -1n])) & ones(width);
}
