// Characters to tokens, through includes and the preprocessor.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceFile, SourceRange } from "../../support/source.ts";
import { MAX_INCLUDE_DEPTH } from "./limits.ts";
import { endOfLine, Preprocessor, skipBlockComment } from "./preprocessor.ts";
import type { Sources } from "./sources.ts";
import { type Int, toInt } from "./values.ts";

// biome-ignore format: a table
const KEYWORD_LIST = [
  "assert", "bit", "bits", "class", "code", "dag", "def", "defm", "defset", "deftype", "defvar", "dump", "else", "false",
  "field", "foreach", "if", "in", "include", "int", "let", "list", "multiclass", "string", "then", "true",
] as const;
const MARK_LIST = ["-", "+", "[", "]", "{", "}", "(", ")", "<", ">", ":", ";", ",", ".", "=", "?", "#"] as const;

export type Token =
  | (typeof KEYWORD_LIST)[number]
  | (typeof MARK_LIST)[number]
  | "..."
  | "identifier"
  | "integer"
  | "binary"
  | "quoted"
  | "codeBlock"
  | "$name"
  | "!operator"
  | "end";

const KEYWORDS = new Map<string, Token>(KEYWORD_LIST.map((word) => [word, word]));
const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const MARKS = ASCII.map((character) => MARK_LIST.find((mark) => mark === character));
const IS_WORD = Uint8Array.from(ASCII, (character) => Number(/\w/.test(character)));
const NUMBER = /^(?:[-+]?\d+|0x[\da-fA-F]+|0b[01]+)$/;
const QUOTED = /"((?:[^"\\\r\n]|\\.)*)"/y;
const PARENT = /: *(\w+)</y;
/** Up to a semicolon, unless a brace, a comment or a directive comes first. */
const PLAIN_REST = /[^;{"/#]*(?:(?:"(?:[^"\\\r\n]|\\.)*"|#(?!ifn?def|else|endif|define))[^;{"/#]*)*;/y;
/** A keyword that starts a statement. Inside a def it means a missing semicolon, which the parser reports. */
const DEFINITION = /\s(?:def\w*|let|class|multiclass|foreach|include)\b/;
const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\", "'": "'", '"': '"', t: "\t", n: "\n" };

const [TAB, NEWLINE, RETURN, SPACE] = [9, 10, 13, 32];
const [BANG, QUOTE, HASH, DOLLAR, STAR, PLUS, MINUS, DOT, SLASH] = [33, 34, 35, 36, 42, 43, 45, 46, 47];
const [ZERO, NINE, OPEN_BRACKET, LOWER_A, OPEN_BRACE] = [48, 57, 91, 97, 123];

interface Includer {
  readonly file: SourceFile;
  readonly preprocessor: Preprocessor;
  readonly include: SourceRange;
  readonly macroCount: number;
}

export class Lexer {
  token: Token = "end";
  /** Of an identifier, string, `$name` or `!operator`, without marks. Of a binary literal, its digits. */
  text = "";
  integer: Int = 0;
  /** Where the token before this one ends. */
  previousEnd = 0;
  /** How often lexing has changed files or met a directive, up to this token and up to the one before. */
  jumps = 0;
  jumpsToPrevious = 0;
  #file: SourceFile;
  #start = 0;
  #end = 0;
  #preprocessor: Preprocessor;
  readonly #sources: Sources;
  readonly #macros = new Set<string>();
  readonly #includers: Includer[] = [];

  constructor(file: SourceFile, sources: Sources) {
    this.#file = file;
    this.#sources = sources;
    this.#preprocessor = new Preprocessor(file, this.#macros);
  }

  /** Of the current token. */
  range(): SourceRange {
    return { file: this.#file, start: this.#start, end: this.#end };
  }

  error(message: string): InputError {
    return new InputError(message, this.range());
  }

  at(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  /** Returns the token's text. */
  expect(token: Token, where: string): string {
    if (this.token !== token) throw this.error(`expected ${token === "identifier" ? token : `'${token}'`} ${where}`);
    const { text } = this;
    this.next();
    return text;
  }

  next(): void {
    this.previousEnd = this.#end;
    this.jumpsToPrevious = this.jumps;
    let token = this.#scan();
    while (token === "include" || (token === "end" && this.#includers.length > 0)) {
      if (token === "end") this.#leaveFile();
      else this.#enterFile();
      this.jumps++;
      token = this.#scan();
    }
    this.token = token;
  }

  /** At `: Class<` for one of the classes, skips the statement if its end can be found without parsing. */
  skipDefOf(classes: ReadonlySet<string>): boolean {
    const { text } = this.#file;
    PARENT.lastIndex = PLAIN_REST.lastIndex = this.#start;
    if (!classes.has(PARENT.exec(text)?.[1] ?? "") || !PLAIN_REST.test(text)) return false;
    if (DEFINITION.test(text.slice(this.#start, PLAIN_REST.lastIndex))) return false;
    this.skipTo(PLAIN_REST.lastIndex);
    return true;
  }

  /** Goes on with the first token after this offset in the current file. */
  skipTo(offset: number): void {
    this.#end = offset;
    this.next();
  }

  #enterFile(): void {
    if (this.#scan() !== "quoted") throw this.error("expected filename after include");
    const include = this.range();
    const file = this.#sources.include(this.text, include);
    // Reaching the same include again with no new macro defined means that it would recur for ever.
    const macroCount = this.#macros.size;
    const repeats = this.#includers.some(
      (outer) => outer.file === this.#file && outer.include.start === include.start && outer.macroCount === macroCount,
    );
    if (repeats || this.#includers.length >= MAX_INCLUDE_DEPTH) {
      const notes = this.#includers.map(
        ({ include: range }) => ({ severity: "note", message: "included from here", range }) as const,
      );
      const problem = repeats
        ? `include cycle through '${this.text}'`
        : `includes are nested over ${MAX_INCLUDE_DEPTH} deep`;
      throw new InputError(problem, include, notes.reverse());
    }
    this.#includers.push({ file: this.#file, preprocessor: this.#preprocessor, include, macroCount });
    this.#file = file;
    this.#preprocessor = new Preprocessor(file, this.#macros);
    this.#start = this.#end = 0;
  }

  #leaveFile(): void {
    const { file, preprocessor, include } = this.#includers.pop() as Includer;
    this.#file = file;
    this.#preprocessor = preprocessor;
    this.#end = include.end;
  }

  #scan(): Token {
    const { text } = this.#file;
    let at = this.#end;
    let beginsLine = at === 0;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === TAB) at++;
      else if (code === NEWLINE || code === RETURN) {
        at++;
        beginsLine = true;
      } else if (code === SLASH && text.charCodeAt(at + 1) === SLASH) at = endOfLine(text, at);
      else if (code === SLASH && text.charCodeAt(at + 1) === STAR) at = skipBlockComment(this.#file, at);
      else {
        const resume = code === HASH && beginsLine ? this.#preprocessor.run(at) : undefined;
        if (resume === undefined) return this.#scanToken(text, at, code);
        at = resume;
        this.jumps++;
      }
    }
    this.#start = this.#end = at;
    this.#preprocessor.finish();
    return "end";
  }

  #scanToken(text: string, start: number, code: number): Token {
    this.#start = start;
    this.#end = start + 1;
    if (IS_WORD[code] === 1) {
      const word = this.#scanWord(text, start);
      if (code <= NINE && NUMBER.test(word)) return this.#number(word);
      return (code >= LOWER_A && KEYWORDS.get(word)) || "identifier";
    }
    const following = start + 1 < text.length ? text.charCodeAt(start + 1) : 0;
    switch (code) {
      case QUOTE:
        return this.#scanQuoted(text, start);
      case DOLLAR:
      case BANG:
        if (this.#scanWord(text, start + 1) === "" || following <= NINE) {
          throw this.error(code === BANG ? 'invalid "!operator"' : "invalid variable name");
        }
        return code === BANG ? "!operator" : "$name";
      case PLUS:
      case MINUS:
        if (following < ZERO || following > NINE) break;
        while (text.charCodeAt(this.#end) >= ZERO && text.charCodeAt(this.#end) <= NINE) this.#end++;
        return this.#number(text.slice(start, this.#end));
      case DOT:
        if (!text.startsWith("...", start)) break;
        this.#end = start + 3;
        return "...";
      case OPEN_BRACKET:
        if (following === OPEN_BRACE) return this.#scanCode(text, start);
    }
    const mark = MARKS[code];
    if (mark === undefined)
      throw this.error(`unexpected character U+${code.toString(16).toUpperCase().padStart(4, "0")}`);
    return mark;
  }

  #scanWord(text: string, start: number): string {
    let end = start;
    while (end < text.length && IS_WORD[text.charCodeAt(end)] === 1) end++;
    this.#end = end;
    this.text = text.slice(start, end);
    return this.text;
  }

  #number(literal: string): Token {
    if (literal.length < 15) this.integer = Number(literal) || 0;
    else {
      const exact = BigInt(literal);
      if (exact >= 2n ** 64n || exact < -(2n ** 63n)) throw this.error("number out of range");
      this.integer = toInt(exact);
    }
    if (!literal.startsWith("0b")) return "integer";
    this.text = literal.slice(2);
    return "binary";
  }

  #scanQuoted(text: string, start: number): Token {
    QUOTED.lastIndex = start;
    if (!QUOTED.test(text)) throw this.error("End of line in string literal");
    this.#end = QUOTED.lastIndex;
    this.text = text.slice(start + 1, this.#end - 1);
    if (!this.text.includes("\\")) return "quoted";
    this.text = this.text.replace(/\\(.)/g, (_, letter: string) => {
      if (!Object.hasOwn(ESCAPES, letter)) throw this.error("invalid escape in string literal");
      return ESCAPES[letter];
    });
    return "quoted";
  }

  #scanCode(text: string, start: number): Token {
    const close = text.indexOf("}]", start + 2);
    if (close < 0) throw this.error("unterminated code block");
    this.#end = close + 2;
    this.text = text.slice(start + 2, close).replaceAll("\r\n", "\n");
    return "codeBlock";
  }
}
