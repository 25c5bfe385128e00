// Sparse memory. A value's lowest byte has the lowest address; byte order is the business of loads and stores.
import { ones } from "./bits.ts";
import type { Packed } from "./packed.ts";

export const LINE_BYTES = 32;
const LINE_MASK = BigInt(LINE_BYTES - 1);

export interface Span extends Packed {
  /** The bits that hold something. The other masks are zero elsewhere. */
  readonly present: bigint;
}

export const EMPTY: Span = { bits: 0n, undef: 0n, poison: 0n, present: 0n };

function moved({ bits, undef, poison, present }: Span, left: bigint, mask: bigint): Span {
  const move = (each: bigint): bigint => each && (each << left) & mask;
  return { bits: move(bits), undef: move(undef), poison: move(poison), present: move(present) };
}

function overlaid(below: Span | undefined, above: Span): Span {
  if (!below) return above;
  const kept = ~above.present;
  const over = (old: bigint, mask: bigint): bigint => (old === 0n ? mask : (old & kept) | mask);
  return {
    bits: over(below.bits, above.bits),
    undef: over(below.undef, above.undef),
    poison: over(below.poison, above.poison),
    present: below.present | above.present,
  };
}

export class Bytes {
  /** By the address of their first byte. */
  readonly lines = new Map<bigint, Span>();

  read(address: bigint, size: number): Span {
    if (this.lines.size === 0) return EMPTY;
    let result: Span | undefined;
    const skipped = Number(address & LINE_MASK);
    for (let at = -skipped; at < size; at += LINE_BYTES) {
      const line = this.lines.get(address + BigInt(at));
      if (line) result = overlaid(result, moved(line, BigInt(8 * at), ones(8 * size)));
    }
    return result ?? EMPTY;
  }

  write(address: bigint, size: number, { bits, undef, poison }: Packed): void {
    const span = { bits, undef, poison, present: ones(8 * size) };
    const skipped = Number(address & LINE_MASK);
    for (let at = -skipped; at < size; at += LINE_BYTES) {
      const start = address + BigInt(at);
      this.lines.set(start, overlaid(this.lines.get(start), moved(span, BigInt(-8 * at), ones(8 * LINE_BYTES))));
    }
  }
}
