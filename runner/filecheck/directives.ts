// Finds the directives of a check file.
import type { SourceFile } from "../../support/source.ts";
import { isWordByte, lineEnd as endOfLine } from "./bytes.ts";
import type { CheckKind, Directive } from "./check.ts";
import type { Options } from "./options.ts";
import { checkError } from "./problem.ts";

export interface FoundDirective {
  /** Absent for a comment. */
  readonly directive: Directive | undefined;
  readonly start: number;
  /** Just past the colon. */
  readonly bodyStart: number;
  readonly lineEnd: number;
  readonly line: number;
}

export const SUFFIXES = ["NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL"] as const;

const SPACE = "[ \\t-\\r]*";
const COLON = `(?:\\{${SPACE}LITERAL${SPACE}(?:,${SPACE}LITERAL${SPACE})*\\})?:`;
const WELL_FORMED = new RegExp(`(?:[-_](?:${SUFFIXES.join("|")}|COUNT-\\d+))?${COLON}`, "y");
const NOT_COMBINATION = /[-_](?=(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):)/y;
const COUNT = /[-_]COUNT-(-?\d+)?/y;
const LINE_BREAK = /[\n\r]/g;
const MAX_COUNT = 2 ** 31 - 1;

/** Each directive and comment, in order. Returns the end of the last text that it looked into. */
export function* scanDirectives(file: SourceFile, options: Options): Generator<FoundDirective, number> {
  const { text } = file;
  const { checkPrefixes, commentPrefixes } = options;
  // Prefixes hold only letters, digits, hyphens and underscores, so they need no escaping.
  const longestFirst = [...checkPrefixes, ...commentPrefixes].sort((a, b) => b.length - a.length);
  const words = new RegExp(`(?:${longestFirst.join("|")})[\\w-]*:?`, "g");
  /** By spelling, with the colon. A file has few spellings and many lines. */
  const known = new Map<string, Directive>();
  const comments = new Set(commentPrefixes.map((prefix) => `${prefix}:`));
  const hasCarriageReturn = text.includes("\r");
  let line = 1;
  let reached = 0;
  let nextLineFeed = endOfLine(text, 0);

  for (let match = words.exec(text); match; match = words.exec(text)) {
    const word = match[0];
    const start = match.index;
    reached = words.lastIndex - (word[word.length - 1] === ":" ? 1 : 0);
    if (start > 0 && continuesWord(text.charCodeAt(start - 1))) continue;
    let directive = known.get(word);
    let bodyStart = start + word.length;
    if (!directive && !comments.has(word)) {
      const prefix = longestFirst.find((each) => word.startsWith(each)) as string;
      bodyStart = checkPrefixes.includes(prefix) ? suffixEnd(file, start, start + prefix.length) : -1;
      if (bodyStart < 0) continue;
      directive = directiveOf(prefix, text.slice(start + prefix.length, bodyStart));
      known.set(text.slice(start, bodyStart), directive);
    }

    for (; nextLineFeed < start; nextLineFeed = endOfLine(text, nextLineFeed + 1)) line++;
    let lineEnd = nextLineFeed;
    // A lone CR ends a directive too, and the braces of a modifier may hold line breaks.
    if (hasCarriageReturn || lineEnd < bodyStart) {
      LINE_BREAK.lastIndex = bodyStart;
      lineEnd = LINE_BREAK.test(text) ? LINE_BREAK.lastIndex - 1 : text.length;
    }
    reached = words.lastIndex = lineEnd;
    yield { directive, start, bodyStart, lineEnd, line };
  }
  return reached;
}

function continuesWord(code: number): boolean {
  return isWordByte(code) || code === 0x2d;
}

/** Where the suffix and its colon end, or -1 if the prefix starts no directive. Throws on the slips that LLVM knows. */
function suffixEnd(file: SourceFile, start: number, prefixEnd: number): number {
  const { text } = file;
  const endOf = (regex: RegExp): number => {
    regex.lastIndex = prefixEnd;
    return regex.test(text) ? regex.lastIndex : -1;
  };
  const refuse = (end: number, problem?: string): never => {
    if (problem && text[prefixEnd] === "-") {
      throw checkError(`${problem} on prefix '${text.slice(start, prefixEnd)}'`, file.range(end));
    }
    throw checkError(`misspelled directive '${text.slice(start, end)}'`, file.range(start));
  };

  const countEnd = endOf(COUNT);
  if (countEnd >= 0) {
    const digitsStart = prefixEnd + "-COUNT-".length;
    const count = BigInt(text.slice(digitsStart, countEnd));
    if (count < 1 || count > MAX_COUNT || (text[countEnd] !== ":" && text[countEnd] !== "{")) {
      refuse(BigInt.asIntN(64, count) === count ? countEnd : digitsStart, "invalid count in -COUNT specification");
    }
  }
  const end = endOf(WELL_FORMED);
  if (end >= 0) return text[prefixEnd] === "_" ? refuse(end) : end;
  return endOf(NOT_COMBINATION) < 0 ? -1 : refuse(prefixEnd + 1, "unsupported -NOT combo");
}

function directiveOf(prefix: string, suffix: string): Directive {
  const kind = SUFFIXES.find((name) => suffix.startsWith(name, 1))?.toLowerCase() ?? "check";
  const count = Number(/\d+/.exec(suffix)?.[0] ?? 1);
  return { kind: kind as CheckKind, prefix, count, literal: suffix.includes("{") };
}
