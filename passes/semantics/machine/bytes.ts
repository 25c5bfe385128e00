// Sparse memory. A value's lowest byte has the lowest address; byte order is the business of loads and stores.
import { ones } from "./bits.ts";
import type { Packed } from "./cell.ts";

export const LINE_BYTES = 32;
const LINE_MASK = BigInt(LINE_BYTES - 1);

export interface Span extends Packed {
  /** The bits that hold something. The other masks are zero elsewhere. */
  readonly present: bigint;
}

export const EMPTY: Span = { bits: 0n, undefBits: 0n, poison: 0n, present: 0n };

function moved(span: Span, left: bigint, mask: bigint): Span {
  const move = (bits: bigint): bigint => (bits << left) & mask;
  const isDefined = span.undefBits === 0n;
  return {
    bits: move(span.bits),
    undefBits: isDefined ? 0n : move(span.undefBits),
    poison: isDefined ? 0n : move(span.poison),
    present: move(span.present),
  };
}

function overlaid(below: Span | undefined, above: Span): Span {
  if (!below) return above;
  const kept = ~above.present;
  const isDefined = below.undefBits === 0n;
  return {
    bits: (below.bits & kept) | above.bits,
    undefBits: isDefined ? above.undefBits : (below.undefBits & kept) | above.undefBits,
    poison: isDefined ? above.poison : (below.poison & kept) | above.poison,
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

  /** The lines that change are noted in `changed` too. */
  write(address: bigint, size: number, { bits, undefBits, poison }: Packed, changed?: Map<bigint, Span>): void {
    const span = { bits, undefBits, poison, present: ones(8 * size) };
    const skipped = Number(address & LINE_MASK);
    for (let at = -skipped; at < size; at += LINE_BYTES) {
      const start = address + BigInt(at);
      const line = overlaid(this.lines.get(start), moved(span, BigInt(-8 * at), ones(8 * LINE_BYTES)));
      this.lines.set(start, line);
      changed?.set(start, line);
    }
  }
}
