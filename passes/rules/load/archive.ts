// The form of a cache file: named JSON values that are parsed one at a time, under one checksum.
// Bytes 0–3 are the CRC-32 of the rest, and 4–7 the length of the index: names and end offsets, as JSON.
import { crc32 } from "node:zlib";
import type { Table } from "../description/data.ts";

const HEADER_SIZE = 8;

/** A value that is a Buffer is stored as it is, so that archives can nest. */
export function pack(entries: Iterable<readonly [string, unknown]>): Buffer {
  const names: string[] = [];
  const ends: number[] = [];
  const bodies: Buffer[] = [];
  for (const [name, value] of entries) {
    const body = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
    names.push(name);
    ends.push((ends.at(-1) ?? 0) + body.length);
    bodies.push(body);
  }
  const index = Buffer.from(JSON.stringify([names, ends]));
  const bytes = Buffer.concat([Buffer.alloc(HEADER_SIZE), index, ...bodies]);
  bytes.writeUInt32LE(index.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  return bytes;
}

export function isIntact(bytes: Buffer): boolean {
  return bytes.length > HEADER_SIZE && bytes.readUInt32LE(0) === crc32(bytes.subarray(4));
}

interface Index {
  readonly places: ReadonlyMap<string, number>;
  readonly ends: readonly number[];
  readonly body: Buffer;
}

/** Gives the same object each time that a row is asked for. */
export class Archive<Row = unknown> implements Table<Row> {
  readonly #bytes: Buffer;
  readonly #rows = new Map<string, Row>();
  #index: Index | undefined;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  keys(): Iterable<string> {
    return this.#readIndex().places.keys();
  }

  get(name: string): Row | undefined {
    let row = this.#rows.get(name);
    if (row === undefined) {
      const bytes = this.#find(name);
      if (bytes) this.#rows.set(name, (row = JSON.parse(bytes.toString()) as Row));
    }
    return row;
  }

  nested<Inner>(name: string): Archive<Inner> {
    return new Archive(this.#find(name) as Buffer);
  }

  #find(name: string): Buffer | undefined {
    const { places, ends, body } = this.#readIndex();
    const place = places.get(name);
    return place === undefined ? undefined : body.subarray(ends[place - 1] ?? 0, ends[place]);
  }

  #readIndex(): Index {
    if (this.#index) return this.#index;
    const bodyStart = HEADER_SIZE + this.#bytes.readUInt32LE(4);
    const [names, ends] = JSON.parse(this.#bytes.toString("utf8", HEADER_SIZE, bodyStart)) as [string[], number[]];
    const places = new Map<string, number>();
    for (let place = 0; place < names.length; place++) places.set(names[place], place);
    return (this.#index = { places, ends, body: this.#bytes.subarray(bodyStart) });
  }
}
