// Bytes that are compressed page by page, so that a run reads a small file and inflates only what it touches.
// Bytes 0–3 are the number of pages. The end offset of each follows in 4 bytes, and then the pages.
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import type { Bytes } from "./archive.ts";

const PAGE_SIZE = 2 ** 16;
const WORD = 4;

export function compress(bytes: Buffer): Buffer {
  const pages = Array.from({ length: Math.ceil(bytes.length / PAGE_SIZE) }, (_, page) =>
    deflateRawSync(bytes.subarray(page * PAGE_SIZE, (page + 1) * PAGE_SIZE), { level: constants.Z_BEST_SPEED }),
  );
  const table = Buffer.alloc((pages.length + 1) * WORD);
  table.writeUInt32LE(pages.length);
  let end = 0;
  for (const [page, { length }] of pages.entries()) table.writeUInt32LE((end += length), (page + 1) * WORD);
  return Buffer.concat([table, ...pages]);
}

export class Pages implements Bytes {
  readonly #compressed: Buffer;
  readonly #inflated = new Map<number, Buffer>();

  constructor(compressed: Buffer) {
    this.#compressed = compressed;
  }

  subarray(start: number, end: number): Buffer {
    const pieces: Buffer[] = [];
    for (let page = Math.floor(start / PAGE_SIZE); page * PAGE_SIZE < end; page++) {
      const offset = page * PAGE_SIZE;
      pieces.push(this.#page(page).subarray(Math.max(start - offset, 0), end - offset));
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  #page(page: number): Buffer {
    let bytes = this.#inflated.get(page);
    if (!bytes) {
      const word = (index: number): number => this.#compressed.readUInt32LE(index * WORD);
      const body = this.#compressed.subarray((word(0) + 1) * WORD);
      bytes = inflateRawSync(body.subarray(page && word(page), word(page + 1)), { chunkSize: PAGE_SIZE + 1 });
      this.#inflated.set(page, bytes);
    }
    return bytes;
  }
}
