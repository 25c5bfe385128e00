// Arithmetic on integers of any width.

/** The lowest `count` bits set. */
export function lowBits(count: number): bigint {
  return (1n << BigInt(count)) - 1n;
}

/** The highest `count` of `width` bits set. */
export function highBits(width: number, count: number): bigint {
  return lowBits(count) << BigInt(width - count);
}

/** The sign bit alone: the least signed value, read as unsigned. */
export function signBit(width: number): bigint {
  return 1n << BigInt(width - 1);
}

/** `width` bits of one repeated byte. */
export function repeatedByte(width: number, byte: number): bigint {
  return BigInt.asUintN(width, (lowBits(8 * Math.ceil(width / 8)) / 0xffn) * BigInt(byte));
}

/** How many bits a value that is not negative needs. */
export function bitLength(value: bigint): number {
  return value === 0n ? 0 : value.toString(2).length;
}

export function leadingZeros(width: number, value: bigint): number {
  return width - bitLength(BigInt.asUintN(width, value));
}

export function trailingZeros(width: number, value: bigint): number {
  const bits = BigInt.asUintN(width, value);
  return bits === 0n ? width : bitLength(bits & -bits) - 1;
}

export function countOnes(width: number, value: bigint): number {
  return BigInt.asUintN(width, value).toString(2).replaceAll("0", "").length;
}

/** Reverses the order of the value's groups of `group` bits. */
export function reverseGroups(width: number, value: bigint, group: number): bigint {
  let reversed = 0n;
  for (let at = 0; at < width; at += group) {
    reversed = (reversed << BigInt(group)) | BigInt.asUintN(group, value >> BigInt(at));
  }
  return reversed;
}

export function isPowerOfTwo(value: number): boolean {
  return value > 0 && 2 ** Math.round(Math.log2(value)) === value;
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

export function leastCommonMultiple(a: number, b: number): number {
  return (a / greatestCommonDivisor(a, b)) * b;
}
