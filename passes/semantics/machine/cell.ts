// Values at run time.
//
// AFTER must do nothing that BEFORE could not, so the two sides err in opposite directions, and a difference is real:
// - BEFORE stands for all that it may do. Its loose bits are those that may be undefined, and poison takes a whole lane.
// - AFTER does one thing that it may do. It fills undefined bits with junk, and its loose bits are those that are poison.
import { ones } from "./bits.ts";

/** One scalar, or one lane of a vector. */
export class Cell {
  readonly width: number;
  /** All its bits. */
  readonly mask: bigint;
  bits = 0n;
  loose = 0n;
  /** No bit is loose. */
  isFirm = true;
  /** Only in BEFORE. Every bit is then loose. */
  isPoison = false;

  constructor(width: number) {
    this.width = width;
    this.mask = ones(width);
  }

  set(bits: bigint): void {
    this.bits = bits;
    if (this.isFirm) return;
    this.loose = 0n;
    this.isFirm = true;
    this.isPoison = false;
  }

  setLoose(bits: bigint, loose: bigint, isPoison: boolean = false): void {
    this.bits = bits;
    this.loose = isPoison ? this.mask : loose;
    this.isFirm = this.loose === 0n;
    this.isPoison = isPoison;
  }

  copy(from: Cell): void {
    this.bits = from.bits;
    this.loose = from.loose;
    this.isFirm = from.isFirm;
    this.isPoison = from.isPoison;
  }
}

/** Lanes side by side, as in a register or in memory. */
export interface Packed {
  readonly bits: bigint;
  readonly loose: bigint;
  /** Among the loose bits. */
  readonly poison: bigint;
}

export function firm(bits: bigint): Packed {
  return { bits, loose: 0n, poison: 0n };
}

/** Moves or cuts all three masks alike. */
export function mapPacked({ bits, loose, poison }: Packed, move: (mask: bigint) => bigint): Packed {
  return loose === 0n ? firm(move(bits)) : { bits: move(bits), loose: move(loose), poison: move(poison) };
}

/** The two must have no bit in common. */
export function joinPacked(a: Packed, b: Packed): Packed {
  return { bits: a.bits | b.bits, loose: a.loose | b.loose, poison: a.poison | b.poison };
}

export function widthOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => sum + cell.width, 0);
}

/** The first cell is lowest. */
export function pack(cells: readonly Cell[]): Packed {
  const last = cells[cells.length - 1];
  let { bits, loose, isFirm } = last;
  let poison = last.isPoison ? loose : 0n;
  for (let index = cells.length - 2; index >= 0; index--) {
    const cell = cells[index];
    const width = BigInt(cell.width);
    bits = (bits << width) | cell.bits;
    isFirm &&= cell.isFirm;
    if (isFirm) continue;
    loose = (loose << width) | cell.loose;
    poison = (poison << width) | (cell.isPoison ? cell.mask : 0n);
  }
  return { bits, loose, poison };
}

export function unpack({ bits, loose, poison }: Packed, cells: readonly Cell[]): void {
  const isFirm = loose === 0n;
  for (let index = 0; ; ) {
    const cell = cells[index];
    if (isFirm) cell.set(bits & cell.mask);
    else cell.setLoose(bits & cell.mask, loose & cell.mask, (poison & cell.mask) !== 0n);
    if (++index === cells.length) return;
    const width = BigInt(cell.width);
    bits >>= width;
    if (isFirm) continue;
    loose >>= width;
    poison >>= width;
  }
}

/** The bits in which AFTER's value is not one that BEFORE allows. */
export function wrongBits(before: Packed, after: Packed): bigint {
  if (before.loose === 0n && after.loose === 0n) return before.bits ^ after.bits;
  return ((before.bits ^ after.bits) & ~before.loose) | (after.loose & ~before.poison);
}
