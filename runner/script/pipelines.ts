// The syntax of lit's internal shell. It has no variables, subshells or comments: `$x` and `(` are plain text.
import { InputError } from "../../support/diagnostics.ts";
import type { RunLine } from "./substitute.ts";

export interface Word {
  readonly text: string;
  /** Set if the word has an unquoted `*` or `?`: the word as a glob, its quoted parts escaped. */
  readonly glob?: string;
}

export interface Redirect {
  /** With its descriptor, if one is written: `>`, `2>&`. */
  readonly operator: string;
  readonly target: Word;
}

export interface Command {
  readonly words: readonly Word[];
  readonly redirects: readonly Redirect[];
}

/** A pipeline, and the `;`, `&&` or `||` before it. The three have equal precedence. */
export interface ListItem {
  readonly operator: string;
  readonly pipeline: readonly Command[];
}

const PIECE = /([^\s|&;<>'"\\]+)|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/y;
/** An operator, or a word with no quotes, escapes or wildcards, or else just the spaces before another word. */
const TOKEN = /\s*(?:(\|\|?|;|&[&>]?|\d*(?:>[&>]?|<[&<]?))|([^\s|&;<>'"\\*?]+)(?![^\s|&;<>]))?/y;
const SEPARATORS = new Set([";", "&", "&&", "||"]);

function matchAt(regex: RegExp, text: string, at: number): RegExpExecArray | null {
  regex.lastIndex = at;
  return regex.exec(text);
}

function readWord(line: string, start: number, escapesDollar: boolean): { word: Word; end: number } {
  // A backslash that starts a word is kept, as in lit.
  let text = line[start] === "\\" ? "\\" : "";
  let end = start + text.length;
  let glob = text + text;
  let isGlob = false;
  for (let piece; (piece = matchAt(PIECE, line, end)); end += piece[0].length) {
    const [, bare, single, double, escaped] = piece;
    const part = bare ?? single ?? double?.replace(escapesDollar ? /\\(["\\$])/g : /\\(["\\])/g, "$1") ?? escaped;
    text += part;
    glob += bare ?? part.replace(/[*?[\\]/g, "\\$&");
    isGlob ||= bare !== undefined && /[*?]/.test(bare);
  }
  if (line[end] === "\\") throw new InputError("the command ends in a backslash");
  if (line[end] === "'" || line[end] === '"') throw new InputError(`a closing ${line[end]} is missing`);
  return { word: isGlob ? { text, glob } : { text }, end };
}

/** Operators are strings. */
export function tokenize(line: string, escapesDollar: boolean = false): (Word | string)[] {
  const tokens: (Word | string)[] = [];
  for (let at = 0; at < line.length; ) {
    const match = matchAt(TOKEN, line, at) as RegExpExecArray;
    at += match[0].length;
    if (match[2]) tokens.push({ text: match[2] });
    else if (match[1]) tokens.push(match[1]);
    else if (at < line.length) {
      const { word, end } = readWord(line, at, escapesDollar);
      tokens.push(word);
      at = end;
    }
  }
  return tokens;
}

/** Splits at spaces alone, so `a|b` is one word. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|\S)+/g) ?? [];
  return words.map((word) =>
    tokenize(word)
      .map((token) => (typeof token === "string" ? token : token.text))
      .join(""),
  );
}

export function parseCommandLine(line: string, escapesDollar: boolean = false): ListItem[] {
  const tokens = tokenize(line, escapesDollar);
  const list: ListItem[] = [];
  let at = 0;

  function word(): Word {
    const token = tokens.at(at++);
    if (typeof token === "object") {
      if (token.text === "") throw new InputError("the name of a program or a file is empty");
      return token;
    }
    throw new InputError(token ? `syntax error near unexpected token '${token}'` : "the command ends too soon");
  }

  function command(): Command {
    const words = [word()];
    const redirects: Redirect[] = [];
    for (let token; (token = tokens[at]) !== undefined; ) {
      if (typeof token === "string" && (token === "|" || SEPARATORS.has(token))) break;
      at++;
      if (typeof token === "string") redirects.push({ operator: token, target: word() });
      else words.push(token);
    }
    return { words, redirects };
  }

  for (let operator = "&&"; at < tokens.length || at > 0; operator = tokens[at++] as string) {
    const pipeline = [command()];
    while (tokens[at] === "|") {
      at++;
      pipeline.push(command());
    }
    list.push({ operator, pipeline });
    if (at === tokens.length) break;
  }
  return list;
}

export function parseRunLine({ label, command, range, escapesDollar }: RunLine): ListItem[] {
  try {
    return parseCommandLine(command, escapesDollar);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`shell parser error on ${label}: ${command}\n${error.message}`, range);
  }
}
