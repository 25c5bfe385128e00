// Finds the line of a user's JavaScript module that an error came from.
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { readSource } from "./files.ts";
import type { SourceRange } from "./source.ts";

/** In the module that was being loaded, or in one that it imports. */
export function placeOfSyntaxError(error: unknown): SourceRange | undefined {
  if (!(error instanceof SyntaxError)) return undefined;
  try {
    // Node keeps a module's place out of the stack until the error leaves a script.
    runInNewContext("throw error", { error });
  } catch {
    // The stack now starts with `file:line`, that line, and a caret.
  }
  const heading = /^((?:file:)?\/.*):(\d+)\n.*\n([ \t]*)/.exec(error.stack ?? "");
  return heading ? placeAt(heading[1], Number(heading[2]), heading[3].length + 1) : undefined;
}

/** The innermost call that a module was making. `frame` captures the path or URL, the line and the column. */
export function placeInStack(error: unknown, frame: RegExp): SourceRange | undefined {
  const match = error instanceof Error && frame.exec(error.stack ?? "");
  return match ? placeAt(match[1], Number(match[2]), Number(match[3])) : undefined;
}

function placeAt(name: string, line: number, column: number): SourceRange {
  const file = readSource(name.startsWith("file:") ? fileURLToPath(name) : name, ".");
  const linesBefore = file.text.split("\n", line - 1);
  return file.range(linesBefore.reduce((start, text) => start + text.length + 1, column - 1));
}
