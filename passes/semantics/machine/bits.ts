// Arithmetic on unsigned bit patterns. It shares no code with the passes, so that their bugs cannot cancel out.

const MASKS: bigint[] = [];
const CACHED_WIDTHS = 1024;

export function ones(width: number): bigint {
  if (width > CACHED_WIDTHS) return (1n << BigInt(width)) - 1n;
  return (MASKS[width] ??= (1n << BigInt(width)) - 1n);
}

export function topBit(width: number): bigint {
  return 1n << BigInt(width - 1);
}

export function bitLength(value: bigint): number {
  if (value <= 0xffffffffn) return 32 - Math.clz32(Number(value));
  const digits = value.toString(16);
  return 4 * digits.length + 28 - Math.clz32(Number.parseInt(digits[0], 16));
}

export function trailingZeros(value: bigint, width: number): number {
  return value === 0n ? width : bitLength(value & -value) - 1;
}

/** Reverses the order of the groups of `group` bits. */
export function reversed(value: bigint, width: number, group: number): bigint {
  const [size, mask] = [BigInt(group), ones(group)];
  let result = 0n;
  for (let done = 0, rest = value; done < width; done += group, rest >>= size)
    result = (result << size) | (rest & mask);
  return result;
}

export function clamp(value: bigint, least: bigint, most: bigint): bigint {
  return value < least ? least : value > most ? most : value;
}

/** The least and the greatest signed or unsigned integer of this many bits. */
export function integerRange(width: number, isSigned: boolean): [bigint, bigint] {
  return isSigned ? [-topBit(width), topBit(width) - 1n] : [0n, ones(width)];
}

/** Reads a pattern as an integer. */
export function readerOf(width: number, isSigned: boolean): (bits: bigint) => bigint {
  if (!isSigned) return (bits) => bits;
  const [top, modulus] = [topBit(width), 1n << BigInt(width)];
  return (bits) => (bits >= top ? bits - modulus : bits);
}
