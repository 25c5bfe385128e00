// Values in one run: lanes side by side, as in a register or in memory.
import type { Masked, Value } from "./cell.ts";

export type Packed = Masked<bigint>;

export function defined(bits: bigint): Packed {
  return { bits, undef: 0n, poison: 0n };
}

/** Moves or cuts all three masks alike. */
export function mapPacked({ bits, undef, poison }: Packed, move: (mask: bigint) => bigint): Packed {
  return { bits: move(bits), undef: undef && move(undef), poison: poison && move(poison) };
}

/** The two must have no bit in common. */
export function joinPacked(a: Packed, b: Packed): Packed {
  return { bits: a.bits | b.bits, undef: a.undef | b.undef, poison: a.poison | b.poison };
}

/** What the evaluator last gave it. */
export function packedOf({ bits, undef, poison }: Value): Packed {
  return { bits: bits.value, undef: undef.value, poison: poison.value };
}

/** The masks of `variables` are the constant zero where they can be nothing else. */
export function assign(variables: Value, { bits, undef, poison }: Packed): void {
  variables.bits.value = bits;
  if (variables.undef.kind === "variable") variables.undef.value = undef;
  if (variables.poison.kind === "variable") variables.poison.value = poison;
}

/** As `wrongBits`, in one run. */
export function wrongIn(before: Packed, after: Packed): bigint {
  if (before.undef === 0n && before.poison === 0n && after.poison === 0n) return before.bits ^ after.bits;
  return (((before.bits ^ after.bits) & ~before.undef) | after.poison) & ~before.poison;
}
