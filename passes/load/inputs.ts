// The files that a description was read from, and whether they have changed.

import type * as Crypto from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { decodeSource } from "../../support/files.ts";
import type { TableGenResult } from "../tablegen/index.ts";

interface InputFile {
  readonly path: string;
  readonly hash: string;
  /** While its size, inode and times are these, the hash holds and the file need not be read. */
  stamp?: string;
}

export interface Inputs {
  readonly files: readonly InputFile[];
  /** Where an `include` looked first and found nothing. */
  readonly absent: readonly string[];
}

/** File times are this coarse on some systems: a younger file may change again and keep its stamp. */
const TIME_RESOLUTION_MS = 2000;

/** Loading node:crypto takes up to 12 ms, and a cached run has no need of it. */
export const hashOf = (text: string): string =>
  (createRequire(import.meta.url)("node:crypto") as typeof Crypto).hash("sha256", text, "base64");

/** Absent unless the file was last touched well before `readAt`. */
function stampOf(path: string, readAt: number): string | undefined {
  try {
    const { size, ino, mtimeMs, ctimeMs } = statSync(path);
    return ctimeMs < readAt - TIME_RESOLUTION_MS ? `${size} ${ino} ${mtimeMs} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

/** `readAt` is the time at which reading began. */
export function inputsOf(
  { files, absentFiles }: Pick<TableGenResult, "files" | "absentFiles">,
  readAt: number,
): Inputs {
  return {
    files: files.map(({ name, text }) => ({ path: name, hash: hashOf(text), stamp: stampOf(name, readAt) })),
    absent: absentFiles,
  };
}

export function haveSameContent(a: Inputs, b: Inputs): boolean {
  return a.files.length === b.files.length && a.files.every((file, index) => file.hash === b.files[index].hash);
}

export function areCurrent({ files, absent }: Inputs): boolean {
  try {
    return files.every(isCurrent) && !absent.some((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  } catch {
    return false;
  }
}

function isCurrent(file: InputFile): boolean {
  const stamp = stampOf(file.path, Date.now());
  if (stamp !== undefined && stamp === file.stamp) return true;
  if (hashOf(decodeSource(file.path, readFileSync(file.path)).text) !== file.hash) return false;
  file.stamp = stamp;
  return true;
}
