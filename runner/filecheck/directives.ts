// Finds the directives of a check file.
import { isWordByte } from "../../support/bytes.ts";
import type { SourceFile } from "../../support/source.ts";
import { type Span } from "./bytes.ts";
import type { CheckKind, Directive } from "./check.ts";
import type { Options } from "./options.ts";
import { checkError } from "./problem.ts";

/** `start` is the prefix's offset, and `bodyStart` is just past the colon. */
export type DirectiveVisitor = (directive: Directive, start: number, bodyStart: number, lineEnd: number) => void;

export const SUFFIXES = ["NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL"] as const;

const SPACE = "[ \\t-\\r]*";
const COLON = `(?:\\{${SPACE}LITERAL${SPACE}(?:,${SPACE}LITERAL${SPACE})*\\})?:`;
const WELL_FORMED = new RegExp(`(?:[-_](?:${SUFFIXES.join("|")}|COUNT-\\d+))?${COLON}`, "y");
const NOT_COMBINATION = /[-_](?=(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):)/y;
const COUNT = /[-_]COUNT-(-?\d+)?/y;
const LINE_BREAK = /[\n\r]/g;
const MAX_COUNT = 2 ** 31 - 1;

export class DirectiveScanner {
  /** The runs of whole lines that hold no directive and no comment directive. */
  readonly plainRanges: Span[] = [];
  readonly usedPrefixes = new Set<string>();
  /** How far the scan has come. */
  reached = 0;
  readonly #file: SourceFile;
  readonly #checkPrefixes: readonly string[];
  readonly #longestFirst: readonly string[];
  readonly #words: RegExp;
  /** By spelling, with the colon. A file has few spellings and many lines. */
  readonly #meanings = new Map<string, Directive | "comment" | "text">();
  #plainStart = 0;

  constructor(file: SourceFile, { checkPrefixes, commentPrefixes }: Options) {
    this.#file = file;
    this.#checkPrefixes = checkPrefixes;
    this.#longestFirst = checkPrefixes.concat(commentPrefixes).sort((a, b) => b.length - a.length);
    // Prefixes hold only letters, digits, hyphens and underscores, so they need no escaping.
    this.#words = new RegExp(`(?:${this.#longestFirst.join("|")})[\\w-]*:?`, "g");
    for (const prefix of commentPrefixes) this.#meanings.set(`${prefix}:`, "comment");
  }

  /** Visits the next `count` directives. Says whether the file has ended. */
  scan(count: number, visit: DirectiveVisitor): boolean {
    const { text } = this.#file;
    const words = this.#words;
    const meanings = this.#meanings;
    let plainStart = this.#plainStart;
    for (let left = count, match; left > 0; ) {
      if (!(match = words.exec(text))) {
        this.reached = Math.max(this.reached, plainStart - 1);
        this.plainRanges.push({ start: plainStart, end: text.length });
        return true;
      }
      const word = match[0];
      const start = match.index;
      let bodyStart = start + word.length;
      let meaning = start > 0 && continuesWord(text.charCodeAt(start - 1)) ? "text" : meanings.get(word);
      if (!meaning) {
        bodyStart = this.#classify(word, start);
        meaning = meanings.get(text.slice(start, bodyStart)) ?? "text";
      }
      if (meaning === "text") {
        this.reached = start + word.length - (word.endsWith(":") ? 1 : 0);
        continue;
      }

      const lineEnd = endOfDirective(text, bodyStart);
      const plainEnd = plainStart + text.slice(plainStart, start).lastIndexOf("\n");
      if (plainEnd >= plainStart) this.plainRanges.push({ start: plainStart, end: plainEnd });
      words.lastIndex = lineEnd;
      plainStart = lineEnd + 1;
      if (meaning === "comment") continue;
      visit(meaning, start, bodyStart, lineEnd);
      left--;
    }
    this.#plainStart = plainStart;
    this.reached = plainStart - 1;
    return false;
  }

  /** Adds a new spelling to `#meanings`. Returns where it ends, which is past the word if it has `{LITERAL}`. */
  #classify(word: string, start: number): number {
    const file = this.#file;
    const prefix = this.#longestFirst.find((each) => word.startsWith(each)) as string;
    const end = this.#checkPrefixes.includes(prefix) ? suffixEnd(file, start, start + prefix.length) : -1;
    if (end < 0) {
      if (word.endsWith(":")) this.#meanings.set(word, "text");
      return start;
    }
    this.usedPrefixes.add(prefix);
    this.#meanings.set(file.text.slice(start, end), directiveOf(prefix, file.text.slice(start + prefix.length, end)));
    return end;
  }
}

/** A lone CR ends a directive too. */
function endOfDirective(text: string, from: number): number {
  LINE_BREAK.lastIndex = from;
  return LINE_BREAK.test(text) ? LINE_BREAK.lastIndex - 1 : text.length;
}

function continuesWord(code: number): boolean {
  return isWordByte(code) || code === 0x2d;
}

/** Where the suffix and its colon end, or -1 if the prefix starts no directive. Throws on the typos that LLVM reports. */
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
