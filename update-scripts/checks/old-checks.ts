// The check lines that a test has now.
import type { TestLine } from "./outline.ts";

export const END_OF_FUNCTION = String.raw`{{^\.\.\.$}}`;

export interface OldCheck {
  readonly line: TestLine;
  readonly prefix: string;
  /** All that stands between the prefix and the colon, less the hyphen: `NEXT`, `COUNT-2`, `{LITERAL}`. */
  readonly directive: string;
  readonly pattern: string;
  /** Nothing but a comment's mark stands before it. */
  readonly isWholeLine: boolean;
}

const LEAD = /^\s*(?:\/\/|[;#])\s*$/;
const WORD_AND_COLON = /(?<![\w-])([\w-]+)(\{[ A-Z,]+\})?:/g;
const SUFFIXED = /^(.+)-(NEXT|NOT|DAG|LABEL|SAME|EMPTY|COUNT-\d+)$/;

function checkOn(line: TestLine, prefixes: ReadonlySet<string>): OldCheck[] {
  for (const { 0: spelling, 1: word, 2: modifier = "", index } of line.text.matchAll(WORD_AND_COLON)) {
    if (word === "COM" || word === "RUN") break;
    const [, prefix, suffix] = prefixes.has(word) ? [word, word, ""] : (SUFFIXED.exec(word) ?? []);
    if (prefix === undefined || !prefixes.has(prefix)) continue;
    const pattern = line.text.slice(index + spelling.length).trim();
    return [{ line, prefix, directive: suffix + modifier, pattern, isWholeLine: LEAD.test(line.text.slice(0, index)) }];
  }
  return [];
}

/** All that FileCheck would take for a directive. */
export function checksAmong(lines: readonly TestLine[], prefixes: ReadonlySet<string>): OldCheck[] {
  return lines.flatMap((line) => checkOn(line, prefixes));
}

/** LLVM's script deletes these, and leaves any other check where it is. */
export function isReplaceable({ isWholeLine, directive }: OldCheck): boolean {
  return isWholeLine && /^[A-Z]*$/.test(directive);
}

/** The updater puts a bare `;` between the blocks of two prefixes. */
export const isSeparator = (line: TestLine): boolean => line.text.trim() === ";";

const LIT_KEYWORD = /\b(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|(?:RE)?DEFINE):|\bEND\./;

/** A whole line of comment that neither lit nor FileCheck reads. */
export function isComment(line: TestLine, prefixes: ReadonlySet<string>): boolean {
  return /^\s*;./.test(line.text) && !LIT_KEYWORD.test(line.text) && checkOn(line, prefixes).length === 0;
}
