import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "./diagnostics.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { SourceFile, type SourceRange } from "./source.ts";

/** The system's reason for a failed file operation, as C programs print it: "No such file or directory". */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return reason.charAt(0).toUpperCase() + reason.slice(1);
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** `mkdir -p`. Node 20's recursive mkdir blames a missing file for a read-only or full disk, and loops under /proc. */
export function makeFolder(path: string): void {
  if (isFolder(path)) return;
  // Unlike existsSync, this throws for a path that is too long, which bounds the recursion.
  if (!statSync(dirname(path), { throwIfNoEntry: false })) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    // Another worker may have made it meanwhile.
    if (!isFolder(path)) throw error;
  }
}

function checkSize(size: number): void {
  if (size > MAX_FILE_BYTES) throw new InputError(`the file is larger than the limit of ${MAX_FILE_BYTES} bytes`);
}

/** A whole file, by its path or descriptor. `systemReason` words any failure. */
export function readBytes(file: string | number): Buffer {
  const descriptor = typeof file === "number" ? file : openSync(file, "r");
  try {
    const stats = fstatSync(descriptor);
    // A pipe or a device may never end. On macOS the size of a pipe is what has been written to it so far.
    const size = stats.isFile() ? stats.size : 0;
    checkSize(size);
    const chunks: Buffer[] = [];
    const buffer = Buffer.allocUnsafe(size || 64 * 1024);
    for (let total = 0, count; (count = readSync(descriptor, buffer)) > 0; ) {
      if (count === size && total === 0) return buffer;
      checkSize((total += count));
      chunks.push(Buffer.from(buffer.subarray(0, count)));
    }
    return Buffer.concat(chunks);
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

export function decodeSource(name: string, bytes: Uint8Array): SourceFile {
  // Windows PowerShell's `>` writes this.
  if (bytes[0] === 0xff && bytes[1] === 0xfe) throw new InputError(`'${name}' is UTF-16; save it as UTF-8`);
  return new SourceFile(name, new TextDecoder().decode(bytes));
}

/** Reads UTF-8 text. `namedAt` is the place that asked for the file, if there is one. */
export function readSource(path: string, cwd: string, namedAt?: SourceRange): SourceFile {
  let bytes: Buffer;
  try {
    bytes = readBytes(resolve(cwd, path));
  } catch (error) {
    throw new InputError(`cannot read '${path}': ${systemReason(error)}`, namedAt);
  }
  return decodeSource(path, bytes);
}
