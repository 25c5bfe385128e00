// Matching helpers for the complex patterns.
import {
  bitLength,
  lowBits,
  type Opcode,
  opcodeSet,
  type Register,
  type Selection,
  trailingZeros,
} from "mirlit/target";

const COMMUTATIVE = opcodeSet("G_ADD G_AND");

/** Matches `opcode x, constant`, and returns x and the sign-extended constant. */
export function withConstant(
  selection: Selection,
  value: Register,
  opcode: Opcode,
): { source: Register; constant: bigint } | undefined {
  const operation = selection.def(value, opcode);
  if (!operation) return undefined;
  for (const index of COMMUTATIVE.has(opcode) ? [2, 1] : [2]) {
    const constant = selection.exactConstant(operation.register(index));
    if (constant !== undefined) return { source: operation.register(3 - index), constant };
  }
  return undefined;
}

/** Where the ones of a mask start and end, if they are adjacent. */
export function runOfOnes(mask: bigint): { start: number; end: number } | undefined {
  const [start, end] = [trailingZeros(64, mask), bitLength(mask)];
  return mask > 0n && mask === lowBits(end) - lowBits(start) ? { start, end } : undefined;
}
