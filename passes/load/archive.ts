// Named JSON values that are parsed one at a time.
// Bytes 0–3 are the length of the index, which follows: names and end offsets, as JSON. Then come the values.
import { packagePath } from "../../support/package.ts";
import type { Table } from "../target/data.ts";

const HEADER_SIZE = 4;

// Paths into the package are stored relative to it, so that an archive can ship with it. JSON never holds this mark.
const ROOT = JSON.stringify(packagePath("")).slice(1, -1);
const ROOT_MARK = "\0";

const encode = (value: unknown): Buffer => Buffer.from(JSON.stringify(value).replaceAll(ROOT, ROOT_MARK));
const decode = (bytes: Buffer): unknown => JSON.parse(bytes.toString().replaceAll(ROOT_MARK, () => ROOT));

/** A value that is a Buffer is stored as it is, so that archives can nest. */
export function pack(entries: Iterable<readonly [string, unknown]>): Buffer {
  const names: string[] = [];
  const ends: number[] = [];
  const bodies: Buffer[] = [];
  for (const [name, value] of entries) {
    const body = Buffer.isBuffer(value) ? value : encode(value);
    names.push(name);
    ends.push((ends.at(-1) ?? 0) + body.length);
    bodies.push(body);
  }
  const index = encode([names, ends]);
  const bytes = Buffer.concat([Buffer.alloc(HEADER_SIZE), index, ...bodies]);
  bytes.writeUInt32LE(index.length);
  return bytes;
}

/** A Buffer, or compressed pages. */
export interface Bytes {
  subarray(start: number, end: number): Buffer;
}

interface Index {
  readonly places: ReadonlyMap<string, number>;
  readonly ends: readonly number[];
  readonly bodyStart: number;
}

/** Gives the same object each time that a row is asked for. */
export class Archive<Row = unknown> implements Table<Row> {
  readonly #bytes: Bytes;
  readonly #start: number;
  readonly #rows = new Map<string, Row>();
  #index: Index | undefined;

  constructor(bytes: Bytes, start = 0) {
    this.#bytes = bytes;
    this.#start = start;
  }

  keys(): Iterable<string> {
    return this.#readIndex().places.keys();
  }

  has(name: string): boolean {
    return this.#readIndex().places.has(name);
  }

  get(name: string): Row | undefined {
    let row = this.#rows.get(name);
    if (row === undefined) {
      const range = this.#find(name);
      if (range) this.#rows.set(name, (row = decode(this.#bytes.subarray(...range)) as Row));
    }
    return row;
  }

  bytesOf(name: string): Buffer {
    return this.#bytes.subarray(...(this.#find(name) as [number, number]));
  }

  nested<Inner>(name: string): Archive<Inner> {
    const [start] = this.#find(name) as [number, number];
    return new Archive(this.#bytes, start);
  }

  #find(name: string): [start: number, end: number] | undefined {
    const { places, ends, bodyStart } = this.#readIndex();
    const place = places.get(name);
    return place === undefined ? undefined : [bodyStart + (ends[place - 1] ?? 0), bodyStart + ends[place]];
  }

  #readIndex(): Index {
    if (this.#index) return this.#index;
    const indexStart = this.#start + HEADER_SIZE;
    const bodyStart = indexStart + this.#bytes.subarray(this.#start, indexStart).readUInt32LE();
    const [names, ends] = decode(this.#bytes.subarray(indexStart, bodyStart)) as [string[], number[]];
    const places = new Map(names.map((name, place) => [name, place]));
    return (this.#index = { places, ends, bodyStart });
  }
}
