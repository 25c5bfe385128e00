// The form of a cache file. Bytes 0–3 are the CRC-32 of the rest, and 4–7 the length of the label. The pages follow it.
import { crc32 } from "node:zlib";
import { decode, encode } from "./archive.ts";
import type { Inputs } from "./inputs.ts";

const HEADER_SIZE = 8;

export interface StoredEntry {
  /** The code that made it, and where it looked for files. */
  readonly key: string;
  readonly inputs: Inputs;
  readonly pages: Buffer;
}

export function writeEntry({ pages, ...rest }: StoredEntry): Buffer {
  const label = encode(rest);
  const bytes = Buffer.concat([Buffer.alloc(HEADER_SIZE), label, pages]);
  bytes.writeUInt32LE(label.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  return bytes;
}

/** Undefined for a file that is cut off or corrupt. */
export function readEntry(bytes: Buffer): StoredEntry | undefined {
  if (bytes.length <= HEADER_SIZE || bytes.readUInt32LE(0) !== crc32(bytes.subarray(4))) return undefined;
  const pagesStart = HEADER_SIZE + bytes.readUInt32LE(4);
  const label = decode(bytes.subarray(HEADER_SIZE, pagesStart)) as Omit<StoredEntry, "pages">;
  return { ...label, pages: bytes.subarray(pagesStart) };
}
