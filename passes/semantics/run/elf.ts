// Reads the ELF objects that llc writes, and writes a static program.
import { alignTo } from "../../mir/ir/data-layout.ts";
import { NotRunError } from "./hooks.ts";
import { readUnsigned, viewOf, writeUnsigned } from "./words.ts";

export interface ElfKind {
  readonly wordBytes: number;
  readonly isLittle: boolean;
  readonly machine: number;
  readonly flags: number;
}

export interface ElfSymbol {
  readonly name: string;
  readonly value: bigint;
  /** An index into the sections, 0 if it is undefined, or a special one. */
  readonly section: number;
}

export interface ElfRelocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: ElfSymbol;
  /** Absent if the place holds it. */
  readonly addend?: bigint;
}

export interface Section {
  readonly name: string;
  readonly isLoaded: boolean;
  readonly align: number;
  readonly bytes: Buffer;
  readonly relocations: ElfRelocation[];
}

export interface ElfObject extends ElfKind {
  readonly sections: readonly Section[];
  readonly symbols: readonly ElfSymbol[];
}

const MAGIC = "\x7fELF";
const [PROGBITS, SYMTAB, RELA, REL] = [1, 2, 4, 9];
const ALLOC = 2;
const MAX_ALIGN = 0x1_0000;

function parse(file: Buffer): ElfObject {
  const [wordBytes, isLittle] = [4 * file[4], file[5] === 1];
  if (file.toString("latin1", 0, 4) !== MAGIC || (wordBytes !== 4 && wordBytes !== 8)) throw new RangeError();
  /** A size of 0 is a word. */
  const fields = (bytes: Buffer, start: number, sizes: readonly number[]): bigint[] => {
    const view = viewOf(bytes);
    let at = start;
    return sizes.map((size) =>
      readUnsigned(view, (at += size || wordBytes) - (size || wordBytes), size || wordBytes, isLittle),
    );
  };
  const [, machine, , , , table, flags, , , , entrySize, count, names] = fields(
    file,
    16,
    [2, 2, 4, 0, 0, 0, 4, 2, 2, 2, 2, 2, 2],
  ).map(Number);
  const headers = Array.from({ length: count }, (_, index) => {
    const [name, type, bits, , offset, size, link, info, align] = fields(
      file,
      table + index * entrySize,
      [4, 4, 0, 0, 0, 0, 4, 4, 0],
    ).map(Number);
    return { name, type, bits, link, info, align, bytes: file.subarray(offset, offset + size) };
  });
  function item<Item>(items: readonly Item[], index: number): Item {
    if (index >= items.length) throw new RangeError();
    return items[index];
  }
  const text = (section: number, at: number): string => {
    const { bytes } = item(headers, section);
    return bytes.toString("utf8", at, bytes.indexOf(0, at));
  };
  const rows = (bytes: Buffer, sizes: readonly number[]): bigint[][] => {
    const size = sizes.reduce((sum, each) => sum + (each || wordBytes), 0);
    return Array.from({ length: Math.floor(bytes.length / size) }, (_, index) => fields(bytes, index * size, sizes));
  };

  const symbols = headers
    .filter(({ type }) => type === SYMTAB)
    .flatMap(({ bytes, link }) =>
      rows(bytes, wordBytes === 8 ? [4, 2, 2, 0, 0] : [4, 0, 0, 2, 2]).map((row): ElfSymbol => {
        const [value, section] = wordBytes === 8 ? [row[3], row[2]] : [row[1], row[4]];
        return { name: text(link, Number(row[0])), value, section: Number(section) };
      }),
    );
  const sections = headers.map(({ name, type, bits, align, bytes }): Section => {
    if (align > MAX_ALIGN) throw new RangeError();
    const isLoaded = type === PROGBITS && (bits & ALLOC) !== 0;
    return { name: text(names, name), isLoaded, align: align || 1, bytes, relocations: [] };
  });
  const typeBits = wordBytes === 8 ? 32 : 8;
  for (const { type, info, bytes } of headers.filter((each) => each.type === RELA || each.type === REL)) {
    const section = item(sections, info);
    for (const [offset, both, addend] of rows(bytes, type === RELA ? [0, 0, 0] : [0, 0])) {
      if (offset > section.bytes.length) throw new RangeError();
      section.relocations.push({
        offset: Number(offset),
        type: Number(BigInt.asUintN(typeBits, both)),
        symbol: item(symbols, Number(both >> BigInt(typeBits))),
        addend: type === RELA ? BigInt.asIntN(8 * wordBytes, addend) : undefined,
      });
    }
  }
  return { wordBytes, isLittle, machine, flags, sections, symbols };
}

export function readObject(file: Buffer): ElfObject {
  try {
    return parse(file);
  } catch (error) {
    throw error instanceof RangeError ? new NotRunError("llc wrote no ELF object that can be read") : error;
  }
}

export interface Segment {
  readonly address: number;
  readonly access: "run" | "read" | "write";
  /** Zeros follow these, up to `size`. */
  readonly parts?: readonly Uint8Array[];
  readonly size?: number;
}

const PERMISSIONS = { run: 5, read: 4, write: 6 };
const PAGE = 0x1_0000;

export interface Executable {
  /** Each with its offset in the file. */
  readonly pieces: readonly (readonly [number, Uint8Array])[];
  /** Of each segment. */
  readonly offsets: readonly number[];
}

/** The segments must rise. */
export function executable(kind: ElfKind, entry: number, segments: readonly Segment[]): Executable {
  const { wordBytes: word, isLittle, machine, flags } = kind;
  const [headerSize, entrySize] = word === 8 ? [64, 56] : [52, 32];
  const head = Buffer.alloc(headerSize + segments.length * entrySize);
  let at = 16;
  const put = (size: number, ...values: number[]): void => {
    for (const value of values) writeUnsigned(viewOf(head), (at += size) - size, size, isLittle, BigInt(value));
  };
  head.write(MAGIC, "latin1");
  head.set([word / 4, isLittle ? 1 : 2, 1], 4);
  put(2, 2, machine);
  put(4, 1);
  put(word, entry, headerSize, 0);
  put(4, flags);
  put(2, headerSize, entrySize, segments.length, 0, 0, 0);

  const pieces: [number, Uint8Array][] = [[0, head]];
  let end = PAGE;
  const offsets = segments.map(({ address, access, parts = [], size = 0 }) => {
    const offset = parts.length > 0 ? alignTo(end, PAGE) : 0;
    let length = 0;
    for (const part of parts) pieces.push([offset + (length += part.length) - part.length, part]);
    end = Math.max(end, offset + length);
    put(4, 1, ...(word === 8 ? [PERMISSIONS[access]] : []));
    put(word, offset, address, address, length, Math.max(size, length));
    put(4, ...(word === 4 ? [PERMISSIONS[access]] : []));
    put(word, PAGE);
    return offset;
  });
  return { pieces, offsets };
}
