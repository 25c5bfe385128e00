// Values at run time.
//
// AFTER must refine BEFORE. So that every reported difference is real, the two sides treat undefined bits differently:
// - BEFORE tracks all that it may compute. `undefBits` marks the bits that may be undefined, and poison takes a whole lane.
// - AFTER computes one possible result. It fills undefined bits with arbitrary values, and `undefBits` marks poison.
import { ones } from "./bits.ts";

/** The run-time value of one scalar, or of one lane of a vector. */
export class Cell {
  readonly width: number;
  /** A mask of `width` ones. */
  readonly mask: bigint;
  bits = 0n;
  undefBits = 0n;
  /** Whether `undefBits` is zero. */
  isDefined = true;
  /** Only set in BEFORE. `undefBits` is then all ones. */
  isPoison = false;

  constructor(width: number) {
    this.width = width;
    this.mask = ones(width);
  }

  /** The value if every undefined bit is 0, and if every one is 1. */
  get min(): bigint {
    return this.bits & ~this.undefBits;
  }
  get max(): bigint {
    return this.bits | this.undefBits;
  }

  set(bits: bigint): void {
    this.bits = bits;
    if (this.isDefined) return;
    this.undefBits = 0n;
    this.isDefined = true;
    this.isPoison = false;
  }

  setUndef(bits: bigint, undefBits: bigint, isPoison: boolean = false): void {
    this.bits = bits;
    this.undefBits = isPoison ? this.mask : undefBits;
    this.isDefined = this.undefBits === 0n;
    this.isPoison = isPoison;
  }

  copy(from: Cell): void {
    this.bits = from.bits;
    this.undefBits = from.undefBits;
    this.isDefined = from.isDefined;
    this.isPoison = from.isPoison;
  }
}

/** Lanes side by side, as in a register or in memory. */
export interface Packed {
  readonly bits: bigint;
  readonly undefBits: bigint;
  /** A subset of `undefBits`. */
  readonly poison: bigint;
}

export function defined(bits: bigint): Packed {
  return { bits, undefBits: 0n, poison: 0n };
}

/** Moves or cuts all three masks alike. */
export function mapPacked(value: Packed, move: (mask: bigint) => bigint): Packed {
  if (value.undefBits === 0n) return defined(move(value.bits));
  return { bits: move(value.bits), undefBits: move(value.undefBits), poison: move(value.poison) };
}

/** The two must have no bit in common. */
export function joinPacked(a: Packed, b: Packed): Packed {
  return { bits: a.bits | b.bits, undefBits: a.undefBits | b.undefBits, poison: a.poison | b.poison };
}

export function widthOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => sum + cell.width, 0);
}

/** The first cell is lowest. */
export function pack(cells: readonly Cell[]): Packed {
  const last = cells[cells.length - 1];
  let { bits, undefBits, isDefined } = last;
  let poison = last.isPoison ? undefBits : 0n;
  for (let index = cells.length - 2; index >= 0; index--) {
    const cell = cells[index];
    const width = BigInt(cell.width);
    bits = (bits << width) | cell.bits;
    isDefined &&= cell.isDefined;
    if (isDefined) continue;
    undefBits = (undefBits << width) | cell.undefBits;
    poison = (poison << width) | (cell.isPoison ? cell.mask : 0n);
  }
  return { bits, undefBits, poison };
}

export function unpack({ bits, undefBits, poison }: Packed, cells: readonly Cell[]): void {
  const isDefined = undefBits === 0n;
  for (let index = 0; ; ) {
    const cell = cells[index];
    if (isDefined) cell.set(bits & cell.mask);
    else cell.setUndef(bits & cell.mask, undefBits & cell.mask, (poison & cell.mask) !== 0n);
    if (++index === cells.length) return;
    const width = BigInt(cell.width);
    bits >>= width;
    if (isDefined) continue;
    undefBits >>= width;
    poison >>= width;
  }
}

/** The bits in which AFTER's value is not one that BEFORE allows. */
export function wrongBits(before: Packed, after: Packed): bigint {
  if (before.undefBits === 0n && after.undefBits === 0n) return before.bits ^ after.bits;
  return ((before.bits ^ after.bits) & ~before.undefBits) | (after.undefBits & ~before.poison);
}
