// LLVM IR as tokens: enough structure to find names, types and attributes, and to write the text out again.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { MAX_NESTING } from "../limits.ts";
import { isFloatFormat, readFloat, spellFloat } from "./float-text.ts";
import { readName } from "./names.ts";

export interface Token {
  readonly text: string;
  readonly start: number;
  readonly gap: "none" | "space" | "line";
  /** How many brackets are open around it. A bracket is outside itself. */
  readonly depth: number;
}

export type Tokens = readonly Token[];

/** Refuses the input at the first of the tokens. */
export type Fail = (message: string, at: Tokens) => never;

const TOKEN = /\s+|;.*|[%@$!c]?"[^"]*"|[%@!#]?[-\w.$\\]+(?:(?<=\d[eE])\+\d+)?|[^]/y;
const OPENERS = "([{<";
const CLOSERS = ")]}>";

/** `text` lies at `offset` in the file. */
export function tokenize(file: SourceFile, text: string, offset: number): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  const fail = (message: string, at: number): never => {
    throw new InputError(message, file.range(at));
  };
  let gap: Token["gap"] = "line";
  TOKEN.lastIndex = 0;
  for (let at = 0; TOKEN.test(text); at = TOKEN.lastIndex) {
    const word = text.slice(at, TOKEN.lastIndex);
    const start = offset + at;
    if (/^[\s;]/.test(word)) {
      if (gap !== "line") gap = word.includes("\n") ? "line" : "space";
      continue;
    }
    if (word === '"') fail("end of file in string constant", start);
    if (word.endsWith('"') && word.includes("\n"))
      fail("a string must end on its line; write a line feed as \\0A", start);
    if (word.length === 1 && !/[-\w.$!,=:*|+()[\]{}<>]/.test(word)) {
      const code = text.codePointAt(at)!.toString(16).toUpperCase().padStart(4, "0");
      fail(/[!-~]/.test(word) ? `unexpected '${word}'` : `unexpected character U+${code}`, start);
    }
    if (CLOSERS.includes(word) && open.pop()?.text !== OPENERS[CLOSERS.indexOf(word)]) {
      fail(`unexpected '${word}'`, start);
    }
    const token = {
      text: word.startsWith("!0") ? word.replace(/^!0+(?=\d)/, "!") : word,
      start,
      gap,
      depth: open.length,
    };
    tokens.push(token);
    if (OPENERS.includes(word) && open.push(token) > MAX_NESTING) {
      fail(`brackets nest more than ${MAX_NESTING} deep`, start);
    }
    gap = "none";
  }
  for (const bracket of open) fail(`this '${bracket.text}' is never closed`, bracket.start);
  return tokens;
}

/** The index after the token at `index`, and after all that it brackets. */
export function skip(tokens: Tokens, index: number): number {
  if (index >= tokens.length || !OPENERS.includes(tokens[index].text)) return index + 1;
  let end = index + 1;
  while (end < tokens.length && tokens[end].depth > tokens[index].depth) end++;
  return end + 1;
}

/** What the bracket at `index` holds. */
export function inside(tokens: Tokens, index: number): Tokens {
  return tokens.slice(index + 1, skip(tokens, index) - 1);
}

/** The first token with this text that no bracket among `tokens` holds, or -1. */
export function indexOf(tokens: Tokens, text: string): number {
  return tokens.findIndex((token) => token.text === text && token.depth === tokens[0].depth);
}

/** Starts a new part at each token outside brackets for which `startsPart` holds. */
export function splitBefore(tokens: Tokens, startsPart: (index: number) => boolean): Tokens[] {
  const parts: Token[][] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    const isOutermost = token.depth === tokens[0].depth && !CLOSERS.includes(token.text);
    if (index === 0 || (isOutermost && startsPart(index))) parts.push([]);
    parts.at(-1)!.push(token);
  }
  return parts;
}

export function splitAtCommas(tokens: Tokens): Tokens[] {
  const parts = splitBefore(tokens, (index) => tokens[index].text === ",");
  return parts.map((part, index) => (index === 0 ? part : part.slice(1)));
}

/** The text of the token `distance` after `keyword`: 1 for `align 4`, 2 for `addrspace(1)`. */
export function after(tokens: Tokens, keyword: string, distance: number): string | undefined {
  const index = indexOf(tokens, keyword);
  return index < 0 ? undefined : tokens[index + distance]?.text;
}

export function stringOf(text: string | undefined): string | undefined {
  return text?.startsWith('"') ? String(readName(text)) : undefined;
}

/** On one line, with LLVM's spacing at commas and its spelling of floats. `respell` may replace any token. */
export function render(tokens: Tokens, respell: (text: string) => string = (text) => text): string {
  let line = "";
  for (let index = 0; index < tokens.length; index++) {
    const { text, gap } = tokens[index];
    const previous = index > 0 ? tokens[index - 1].text : "(";
    const isTight = previous === "(" || text === "," || text === ")";
    if (!isTight && (gap !== "none" || previous === ",")) line += " ";
    line += isFloatFormat(previous) ? respellFloat(previous, text) : respell(text);
  }
  return line;
}

function respellFloat(format: Parameters<typeof readFloat>[0], text: string): string {
  const pattern = readFloat(format, text);
  return typeof pattern === "string" ? text : spellFloat(format, pattern).slice(format.length + 1);
}
