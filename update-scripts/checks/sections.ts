// A test as its functions and the text between them.
import type { SourceFile, SourceRange } from "../../support/source.ts";

export interface TestLine {
  /** Without its line ending or trailing space. */
  readonly text: string;
  /** As it stands in the file, with its line ending. */
  readonly raw: string;
  readonly range: SourceRange;
  /** It follows `UTC_ARGS: --disable`, so no update touches it. */
  readonly isDisabled?: boolean;
}

export interface FunctionSection {
  readonly kind: "function";
  readonly lines: readonly TestLine[];
  readonly name: string;
  readonly nameLine: TestLine;
  /** The checks go before this line. */
  readonly checksAt: number;
}

/** It may hold functions that LLVM's script does not find. */
export interface TextBetween {
  readonly kind: "between";
  readonly lines: readonly TestLine[];
}

export const IR_DEFINITION = /^\s*define\s[^@]*@("[^"]*"|[\w.$-]+)\s*\(/;

export function linesOf(test: SourceFile): TestLine[] {
  return [...test.text.matchAll(/[^\n]*\n|[^\n]+/g)].map(({ 0: raw, index }) => {
    const text = raw.trimEnd();
    return { text, raw, range: test.range(index + text.length - text.trimStart().length, index + text.length) };
  });
}

/** Neither blank nor a `;` comment. */
export const isCode = ({ text }: TestLine): boolean => !/^\s*(?:;|$)/.test(text);

export const textOf = (lines: readonly TestLine[]): string => lines.map(({ raw }) => raw).join("");

/** The index of the first line from `from` on that is wanted, or the number of lines. */
export function findLine(lines: readonly TestLine[], from: number, isWanted: (line: TestLine) => boolean): number {
  let at = from;
  while (at < lines.length && !isWanted(lines[at])) at++;
  return Math.min(at, lines.length);
}
