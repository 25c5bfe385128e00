// Values, as terms.
//
// AFTER must refine BEFORE. So that every reported difference is real, the two sides treat undefined bits differently:
// - BEFORE tracks all that it may compute. `undef` marks the bits that may be anything, and `bits` is one possibility.
// - AFTER computes one possible result. It fills undefined bits with arbitrary values, so its `undef` is zero.
import { join, type Term } from "../terms/term.ts";

/** A value and its two masks, as terms or as the numbers that one run gives them. */
export interface Masked<Bits> {
  readonly bits: Bits;
  readonly undef: Bits;
  readonly poison: Bits;
}

export type Value = Masked<Term>;

/** One scalar, or one lane of a vector. In BEFORE, poison takes the whole of it. */
export interface Cell extends Value {
  readonly width: number;
}

export function cellOf(bits: Term, undef: Term = bits.like(0), poison: Term = bits.like(0)): Cell {
  return { width: bits.width, bits, undef, poison };
}

/** Moves or cuts all three alike. */
export function mapCell({ bits, undef, poison }: Value, move: (mask: Term) => Term): Cell {
  return cellOf(move(bits), move(undef), move(poison));
}

export const termsOf = ({ bits, undef, poison }: Value): Term[] => [bits, undef, poison];

export const isPoison = ({ poison }: Value): Term => poison.ne(0);
/** The bits that are undefined or poison. */
export const unknownBits = ({ undef, poison }: Value): Term => undef.or(poison);
export const isDefined = ({ undef, poison }: Value): Term => undef.eq(0).and(poison.eq(0));

/** The value if every undefined bit is 0, and if every one is 1. */
export const least = ({ bits, undef }: Value): Term => bits.and(undef.not());
export const most = ({ bits, undef }: Value): Term => bits.or(undef);

export function poisonedIf(condition: Term, { bits, undef, poison }: Value): Cell {
  return cellOf(bits, undef, poison.or(condition.resize(bits.width, true)));
}

export function chooseCell(condition: Term, ifTrue: Value, ifFalse: Value): Cell {
  const chosen = (key: keyof Value): Term => condition.choose(ifTrue[key], ifFalse[key]);
  return cellOf(chosen("bits"), chosen("undef"), chosen("poison"));
}

export function widthOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => sum + cell.width, 0);
}

/** The first is lowest. */
export function pack(cells: readonly Value[]): Cell {
  const joined = (key: keyof Value): Term => join(cells.map((cell) => cell[key]));
  return cellOf(joined("bits"), joined("undef"), joined("poison"));
}

/** The bits in which AFTER's value is not one that BEFORE allows. */
export function wrongBits(before: Value, after: Value): Term {
  return before.bits.xor(after.bits).and(before.undef.not()).or(after.poison).and(before.poison.not());
}
