import {
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
// oxlint-disable-next-line no-restricted-imports
import { dirname, isAbsolute, resolve } from "node:path";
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

/** Turns a failed file operation into an error such as "cannot read 'a': Permission denied". */
export function orInputError<Result>(what: string, operation: () => Result, range?: SourceRange): Result {
  try {
    return operation();
  } catch (error) {
    throw new InputError(`${what}: ${systemReason(error)}`, range);
  }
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

/** After a link, `..` is the folder above the link's target. After a non-folder it is kept, so that opening fails. */
function parentOf(path: string): string {
  if (!isFolder(path)) return `${path}/..`;
  return dirname(lstatSync(path).isSymbolicLink() ? realpathSync.native(path) : path);
}

/** The absolute path of what the system would open from `cwd`. Node's `resolve` and `join` take `..` as text. */
export function pathFrom(cwd: string, path: string): string {
  if (/^(?:\/[^/.][^/]*)+$/.test(path)) return path;
  const whole = isAbsolute(path) ? path : `${isAbsolute(cwd) ? cwd : pathFrom(resolve(), cwd)}/${path}`;
  let reached = "/";
  for (const name of whole.split("/")) {
    if (name === "..") reached = parentOf(reached);
    else if (name !== "" && name !== ".") reached += reached === "/" ? name : `/${name}`;
  }
  // A final slash asks for a folder, so with it a plain file must not open.
  return /\/\.?$/.test(path) && !isFolder(reached) ? `${reached}/` : reached;
}

function checkSize(size: number): void {
  if (size > MAX_FILE_BYTES) throw new InputError(`the file is larger than the limit of ${MAX_FILE_BYTES} bytes`);
}

/** A whole file, by its path or descriptor. */
export function readBytes(file: string | number): Buffer {
  const descriptor = typeof file === "number" ? file : openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const chunks: Buffer[] = [];
    // A pipe or a device has no true size, and may never end.
    for (let total = 0; ; ) {
      checkSize(Math.max(size, total));
      const chunk = Buffer.allocUnsafe(Math.max(size - total, 16 * 1024));
      const count = readSync(descriptor, chunk);
      if (count === 0) return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, count));
      total += count;
    }
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

const DECODER = new TextDecoder();

export function decodeSource(name: string, bytes: Uint8Array): SourceFile {
  // Windows PowerShell's `>` writes this.
  if (bytes[0] === 0xff && bytes[1] === 0xfe) throw new InputError(`'${name}' is UTF-16; save it as UTF-8`);
  return new SourceFile(name, DECODER.decode(bytes));
}

/** Reads UTF-8 text. `namedAt` is the place that asked for the file, if there is one. */
export function readSource(path: string, cwd: string, namedAt?: SourceRange): SourceFile {
  const bytes = orInputError(`cannot read '${path}'`, () => readBytes(pathFrom(cwd, path)), namedAt);
  return decodeSource(path, bytes);
}
