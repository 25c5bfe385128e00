import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "./diagnostics.ts";
import { SourceFile, type SourceRange } from "./source.ts";

/** The system's reason for a failed file operation, as C programs print it: "No such file or directory". */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return reason.charAt(0).toUpperCase() + reason.slice(1);
}

export function decodeSource(name: string, bytes: Uint8Array): SourceFile {
  return new SourceFile(name, new TextDecoder().decode(bytes));
}

/** Reads UTF-8 text. `namedAt` is the place that asked for the file, if there is one. */
export function readSource(path: string, cwd: string, namedAt?: SourceRange): SourceFile {
  try {
    return decodeSource(path, readFileSync(resolve(cwd, path)));
  } catch (error) {
    throw new InputError(`cannot read '${path}': ${systemReason(error)}`, namedAt);
  }
}
