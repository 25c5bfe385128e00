// Finding a program, and telling whether the system would start it.

import { closeSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { delimiter } from "node:path";
import { InputError } from "../diagnostics.ts";
import { pathFrom } from "../files.ts";

export function statusOfFile(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isExecutable(path: string): boolean {
  const status = statusOfFile(path);
  return status !== undefined && status.isFile() && (status.mode & 0o111) !== 0;
}

/** As in bash, a file that cannot be executed counts only if the search finds none that can. */
export function findProgram(name: string, cwd: string, searchPath = "/bin:/usr/bin"): string | undefined {
  let unusable: string | undefined;
  for (const folder of name.includes("/") ? [""] : searchPath.split(delimiter)) {
    const path = pathFrom(cwd, folder ? `${folder}/${name}` : name);
    if (statusOfFile(path)?.isDirectory() !== false) continue;
    if (isExecutable(path)) return path;
    unusable ??= path;
  }
  return unusable;
}

/** A program, or one with arguments after it. */
export function findCommand(text: string, cwd: string, searchPath?: string): string[] | undefined {
  const [name, ...args] = findProgram(text, cwd, searchPath) ? [text] : text.trim().split(/\s+/);
  const program = findProgram(name, cwd, searchPath);
  return program === undefined ? undefined : [program, ...args];
}

/** `text` is `builtin`, `external`, a path from `folder`, or a name on the search path. */
export function toolChoice(setting: string, text: string, folder: string, searchPath?: string): string {
  if (text === "builtin" || text === "external") return text;
  const path = findProgram(pathFrom(folder, text), folder) ?? findProgram(text, folder, searchPath);
  if (path === undefined) throw new InputError(`${setting}: there is no program '${text}'`);
  return path;
}

const HEAD = Buffer.alloc(80);

/** Whether it is a script with no `#!` line. Node and bash hand that to a shell, but lit and LLVM's `not` refuse it. */
export function lacksInterpreter(path: string): boolean {
  if (!isExecutable(path)) return false;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const head = HEAD.toString("latin1", 0, readSync(descriptor, HEAD));
    return !head.startsWith("#!") && !head.includes("\0");
  } catch {
    // A binary need not be readable.
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
