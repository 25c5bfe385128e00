// `#ifdef`, `#ifndef`, `#else`, `#endif` and `#define`.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";

const DIRECTIVE = /#(ifdef|ifndef|else|endif|define)(?=\s|\/[/*]|$)/y;
const MACRO_NAME = /[ \t]*([A-Za-z_]\w*)/y;
const BLANK = /^(?:\s|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:$|\/[/*])/;
const REST_OF_LINE = /[^\r\n]*/y;
const COMMENT_MARK = /\/\*|\*\//g;

interface Conditional {
  readonly range: SourceRange;
  sawElse: boolean;
}

/** The end of the comment that starts at `start`. Comments nest. */
export function skipBlockComment(file: SourceFile, start: number): number {
  COMMENT_MARK.lastIndex = start;
  for (let depth = 0, mark = COMMENT_MARK.exec(file.text); mark; mark = COMMENT_MARK.exec(file.text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return COMMENT_MARK.lastIndex;
  }
  throw new InputError("unterminated comment", file.range(start));
}

export function endOfLine(text: string, from: number): number {
  REST_OF_LINE.lastIndex = from;
  return REST_OF_LINE.test(text) ? REST_OF_LINE.lastIndex : text.length;
}

/** The conditionals of one file, which must close all that it opens. */
export class Preprocessor {
  readonly #file: SourceFile;
  readonly #macros: Set<string>;
  readonly #open: Conditional[] = [];

  constructor(file: SourceFile, macros: Set<string>) {
    this.#file = file;
    this.#macros = macros;
  }

  /** Given a `#` that begins a line: where lexing goes on, or `undefined` if it is no directive. */
  run(start: number): number | undefined {
    const directive = this.#read(start);
    if (!directive) return undefined;
    const { word, macro, end } = directive;
    if (word === "define") this.#macros.add(macro);
    const skips = word === "else" || (word.startsWith("if") && this.#macros.has(macro) !== (word === "ifdef"));
    return skips ? this.#skipBranch(end) : end;
  }

  finish(): void {
    const last = this.#open.at(-1);
    if (last) throw new InputError("reached EOF without matching #endif", last.range);
  }

  /** Parses a directive and keeps track of the nesting. */
  #read(start: number): { word: string; macro: string; end: number } | undefined {
    const { text } = this.#file;
    DIRECTIVE.lastIndex = start;
    const word = DIRECTIVE.exec(text)?.[1];
    if (word === undefined) return undefined;
    let end = DIRECTIVE.lastIndex;
    let macro = "";
    const range = this.#file.range(start, end);
    if (word === "else" || word === "endif") {
      const current = this.#open.at(-1);
      if (!current) throw new InputError(`#${word} without #ifdef or #ifndef`, range);
      if (word === "endif") this.#open.pop();
      else if (current.sawElse) throw new InputError("double #else", range);
      current.sawElse = true;
    } else {
      MACRO_NAME.lastIndex = end;
      macro = MACRO_NAME.exec(text)?.[1] ?? "";
      if (!macro) throw new InputError(`expected macro name after #${word}`, range);
      end = MACRO_NAME.lastIndex;
      if (word !== "define") this.#open.push({ range, sawElse: false });
    }
    if (!BLANK.test(text.slice(end, endOfLine(text, end)))) {
      throw new InputError(`only comments are supported after #${word}`, this.#file.range(end));
    }
    return { word, macro, end };
  }

  #skipBranch(from: number): number {
    const { text } = this.#file;
    const depth = this.#open.length;
    let at = endOfLine(text, from);
    while (at < text.length) {
      if (/\s/.test(text[at])) at++;
      else if (text.startsWith("/*", at)) at = skipBlockComment(this.#file, at);
      else {
        const directive = text[at] === "#" ? this.#read(at) : undefined;
        if (directive && this.#open.length - Number(directive.word === "else") < depth) return directive.end;
        at = endOfLine(text, at);
      }
    }
    return at;
  }
}
