// What a load's `!range` says of its value.
import type { MemoryOperand } from "../memory.ts";
import { bitLength, lowBits } from "./bits.ts";
import { either, type KnownBits, known } from "./known-bits.ts";

/** Each range's least and greatest member in the given reading. One that wraps round there covers everything. */
function boundsOf({ range, type }: MemoryOperand, signed: boolean): [bigint, bigint][] {
  if (!range || !type) return [];
  const width = type.element.bits;
  const read = (value: bigint): bigint => (signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value));
  const least = signed ? -(1n << BigInt(width - 1)) : 0n;
  return Array.from(range.content.matchAll(/i\d+ (-?\d+), *i\d+ (-?\d+)/g), ([, from, until]) => {
    const [low, high] = [read(BigInt(from)), read(BigInt(until) - 1n)];
    return low <= high ? [low, high] : [least, least + lowBits(width)];
  });
}

export function knownBitsOfAccess(access: MemoryOperand, width: number): KnownBits {
  const each = boundsOf(access, false).map(([low, high]) => {
    const shared = ~lowBits(bitLength(low ^ high));
    return known(width, ~low & shared, low & shared);
  });
  return each.length > 0 ? each.reduce(either) : known(width);
}

/** Of the value once it is extended to `width`. 1 if there is no range. */
export function signBitsOfAccess(access: MemoryOperand, width: number, signed: boolean): number {
  const counts = boundsOf(access, signed).flatMap((bounds) =>
    bounds.map((at) => width - bitLength(at < 0n ? ~at : at)),
  );
  return counts.length > 0 ? Math.max(1, Math.min(...counts)) : 1;
}
