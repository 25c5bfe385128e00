// The user's hooks module: importing it, and finding the line of it that an error came through.
import { statSync } from "node:fs";
import { register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { InputError } from "../../../support/diagnostics.ts";
import { readSource, systemReason } from "../../../support/files.ts";
import { packagePath } from "../../../support/package.ts";
import type { SourceRange } from "../../../support/source.ts";

/** Changes when the file does, so that a process that lives on imports it again. */
export function hooksUrl(path: string): string {
  try {
    return `${pathToFileURL(path).href}?hooks=${statSync(path).mtimeMs}`;
  } catch (error) {
    throw new InputError(`cannot read the target hooks '${path}': ${systemReason(error)}`);
  }
}

let isApiLinked = false;

/** Types compare by identity, so the module must get ours. Its folder needs no package of its own either. */
function linkApi(): void {
  if (isApiLinked) return;
  isApiLinked = true;
  const api = JSON.stringify(pathToFileURL(packagePath("dist/target.js")).href);
  const resolver = `export const resolve = (name, context, next) => next(name === "mirlit/target" ? ${api} : name, context);`;
  register(`data:text/javascript,${encodeURIComponent(resolver)}`);
}

export async function importHooks(path: string): Promise<unknown> {
  const url = hooksUrl(path);
  linkApi();
  try {
    return await import(url);
  } catch (error) {
    const place = placeInHooks(error) ?? placeOfSyntaxError(error);
    throw new InputError(`cannot load the target hooks '${path}': ${String(error)}`, place);
  }
}

/** In the hooks module, or in one that it imports. */
function placeOfSyntaxError(error: unknown): SourceRange | undefined {
  if (!(error instanceof SyntaxError)) return undefined;
  try {
    // Node keeps a module's place out of the stack until the error leaves a script.
    runInNewContext("throw error", { error });
  } catch {
    // The stack now starts with `file:line`, that line, and a caret.
  }
  const heading = /^((?:file:)?\/.*):(\d+)\n.*\n([ \t]*)/.exec(error.stack ?? "");
  if (!heading) return undefined;
  const [, name, line, indent] = heading;
  return placeAt(name.startsWith("file:") ? fileURLToPath(name) : name, Number(line), indent.length + 1);
}

/** The innermost call that a hooks module was making when the error arose. */
export function placeInHooks(error: unknown): SourceRange | undefined {
  const frame = error instanceof Error && /(file:\S+)\?hooks=[\d.]+:(\d+):(\d+)/.exec(error.stack ?? "");
  return frame ? placeAt(fileURLToPath(frame[1]), Number(frame[2]), Number(frame[3])) : undefined;
}

function placeAt(path: string, line: number, column: number): SourceRange {
  const file = readSource(path, ".");
  const linesBefore = file.text.split("\n", line - 1);
  return file.range(linesBefore.reduce((start, text) => start + text.length + 1, column - 1));
}
