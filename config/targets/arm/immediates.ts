// The immediates of ARM and Thumb-2 data-processing instructions. Values are unsigned 32-bit numbers.

const rotateLeft = (value: number, amount: number): number => ((value << amount) | (value >>> (32 - amount))) >>> 0;
const EVEN_AMOUNTS = Array.from({ length: 16 }, (_, index) => 2 * index);
const byteRotatedRight = (amount: number): number => rotateLeft(0xff, (32 - amount) % 32);

/** A byte rotated right by an even amount, as half that amount above the byte. The smallest amount is the canonical one. */
export function encodeModified(value: number): number | undefined {
  const amount = EVEN_AMOUNTS.find((candidate) => rotateLeft(value, candidate) <= 0xff);
  return amount === undefined ? undefined : (amount << 7) | rotateLeft(value, amount);
}

/** Thumb-2: a byte in one of four patterns, or a byte with its top bit set and rotated right by 8 to 31. */
export function encodeThumb2Modified(value: number): number | undefined {
  const pattern = [1, 0x00010001, 0x01000100, 0x01010101].findIndex(
    (ones) => value % ones === 0 && value / ones <= 0xff,
  );
  if (pattern >= 0) return (pattern << 8) | ((pattern === 2 ? value >>> 8 : value) & 0xff);
  const amount = Math.clz32(value) + 8;
  const byte = rotateLeft(value, amount);
  return byte <= 0xff ? (amount << 7) | (byte & 0x7f) : undefined;
}

/** What LLVM takes first when it builds a value from modified immediates: all of it, or else the lowest piece. */
function firstPiece(value: number): number {
  if (encodeModified(value) !== undefined) return value;
  const lowest = (31 - Math.clz32(value & -value)) & ~1;
  return (value & byteRotatedRight((32 - lowest) % 32)) >>> 0;
}

/** Whether it takes exactly two such pieces. */
export function isTwoPieces(value: number): boolean {
  const rest = value - firstPiece(value);
  return rest !== 0 && encodeModified(rest) !== undefined;
}

/** Whether an MVN and a SUB build it. */
export function isTwoNegatedPieces(value: number): boolean {
  const negated = -value >>> 0;
  return isTwoPieces(negated) && encodeModified(firstPiece(negated) - 1) !== undefined;
}
