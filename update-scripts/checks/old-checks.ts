// The check lines that a test has now.
import { LIT_KEYWORD } from "./patterns.ts";
import { findLine, isCode, type TestLine } from "./sections.ts";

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

function checkIn(text: string, prefixes: ReadonlySet<string>): Omit<OldCheck, "line"> | undefined {
  for (const { 0: spelling, 1: word, 2: modifier = "", index } of text.matchAll(WORD_AND_COLON)) {
    if (word === "COM" || word === "RUN") break;
    const [, prefix, suffix] = prefixes.has(word) ? [word, word, ""] : (SUFFIXED.exec(word) ?? []);
    if (prefix === undefined || !prefixes.has(prefix)) continue;
    const pattern = text.slice(index + spelling.length).trim();
    return { prefix, directive: suffix + modifier, pattern, isWholeLine: LEAD.test(text.slice(0, index)) };
  }
  return undefined;
}

export function hasCheck(text: string, prefix: string): boolean {
  const only = new Set([prefix]);
  return text.includes(prefix) && text.split("\n").some((line) => line.includes(prefix) && checkIn(line, only));
}

/** All that FileCheck would take for a directive. */
export function checksAmong(lines: readonly TestLine[], prefixes: ReadonlySet<string>): OldCheck[] {
  return lines.flatMap((line) => {
    const check = checkIn(line.text, prefixes);
    return check ? { line, ...check } : [];
  });
}

/** LLVM's script deletes these, and leaves any other check where it is. */
export function isReplaceable({ line, isWholeLine, directive }: OldCheck): boolean {
  return isWholeLine && !line.isDisabled && /^[A-Z]*$/.test(directive);
}

/**
 * The checks among a function's lines that are in no generated block. For each prefix, that block is a label that
 * `isLabel` takes, and those that `generatedAmong` picks from the checks between it and the next line of code.
 */
export function outsideBlocks(
  lines: readonly TestLine[],
  checks: readonly OldCheck[],
  isLabel: (pattern: string) => boolean,
  generatedAmong: (block: readonly OldCheck[]) => readonly OldCheck[],
): OldCheck[] {
  const comments = checks.filter(({ line, isWholeLine }) => isWholeLine && !line.isDisabled && !isCode(line));
  const generated = new Set<OldCheck>();
  for (const prefix of new Set(comments.map((check) => check.prefix))) {
    const own = comments.filter((check) => check.prefix === prefix);
    const labelAt = own.findIndex(({ directive, pattern }) => directive === "LABEL" && isLabel(pattern));
    if (labelAt < 0) continue;
    const code = lines.at(findLine(lines, lines.indexOf(own[labelAt].line), isCode));
    const block = own.slice(labelAt + 1).filter(({ line }) => !code || line.range.start < code.range.start);
    generated.add(own[labelAt]);
    for (const check of generatedAmong(block)) generated.add(check);
  }
  return checks.filter((check) => !generated.has(check));
}

/** The updater puts a bare `;` between the blocks of two prefixes. */
export const isSeparator = (line: TestLine): boolean => !line.isDisabled && line.text.trim() === ";";

/** A whole line of comment that neither lit nor FileCheck reads. */
export function isComment(line: TestLine, prefixes: ReadonlySet<string>): boolean {
  return /^\s*;./.test(line.text) && !LIT_KEYWORD.test(line.text) && !checkIn(line.text, prefixes);
}
