// The tokens of a function's body, and of the strings in its YAML that name registers, blocks and the like.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { readName } from "../ir/names.ts";
import type { ScalarNode } from "../yaml/read.ts";

const PUNCTUATION = [",", ".", "=", ":", "(", ")", "{", "}", "+", "-", "<", ">", "!"] as const;

/** What may follow `%` but is no register. */
const PREFIXES = ["bb", "stack", "fixed-stack", "const", "jump-table", "subreg", "ir-block", "ir"] as const;

export type TokenKind =
  | (typeof PUNCTUATION)[number]
  | `%${(typeof PREFIXES)[number]}`
  | "::"
  | "end"
  | "newline"
  | "word"
  | "integer"
  | "hexadecimal"
  | "float"
  | "string"
  | "physical"
  | "virtual"
  | "label"
  | "global"
  | "external"
  | "symbol"
  | "irConstant"
  | "!word";

const ZERO = 48;
const SPACE = 32;
const LINE_FEED = 10;
const SEMICOLON = 59;
const LETTER = 1;
const DIGIT = 2;
const DASH = 4;
const DOT = 8;
const IN_REGISTER = LETTER | DIGIT | DASH;
const IN_WORD = IN_REGISTER | DOT;
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/\w/.test(character)) return /\d/.test(character) ? DIGIT : LETTER;
  return character === "." ? DOT : /[-$]/.test(character) ? DASH : 0;
});
const PUNCTUATION_BY_CODE = Array.from(CLASSES, (_, code) => PUNCTUATION.find((mark) => mark.charCodeAt(0) === code));
const NUMBER_WITH_LETTERS = /0[xX][HKLMR]?[\da-fA-F]+|-?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const METADATA_WORD = /^!(tbaa|alias\.scope|noalias(\.addrspace)?|range|DIExpression|DILocation)$/;

/** The start of the next text after a line feed, past lines that are blank or comments. */
function afterEmptyLines(text: string, lineFeed: number): number {
  let at = lineFeed + 1;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === SPACE || code === LINE_FEED) at++;
    else if (code === SEMICOLON) at = text.indexOf("\n", at) + 1 || text.length;
    else break;
  }
  return at;
}

export class Lexer {
  kind: TokenKind = "end";
  /** A word, the digits of a number, or a name without its sigil and quotes. For `%bb.1.entry`, "entry". */
  name: string = "";
  /** The N of `%N`, `@N`, `%bb.N` and the like; -1 where there is a name instead. */
  number: number = -1;
  /** Offsets of the token in the text. */
  start: number = 0;
  end: number = 0;
  readonly text: string;
  readonly #file: SourceFile;
  /** Of the text in the file. */
  readonly offset: number;

  constructor(file: SourceFile, node: ScalarNode) {
    this.#file = file;
    this.offset = node.start + Number(node.style === "quoted");
    this.text = node.text;
    this.next();
  }

  /** The token as written. */
  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  get key(): string | number {
    return this.number < 0 ? this.name : this.number;
  }

  fail(message: string, at: number = this.start, notes: readonly string[] = []): never {
    const explained = notes.map((note) => ({ severity: "note", message: note }) as const);
    throw new InputError(message, this.#file.range(this.offset + at), explained);
  }

  /** A method, so that the compiler does not narrow `kind` across calls of `next`. */
  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  isWord(word: string): boolean {
    return this.kind === "word" && this.name === word;
  }

  get atLineEnd(): boolean {
    return this.kind === "newline" || this.kind === "end";
  }

  take(kind: TokenKind): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  takeWord(word: string): boolean {
    return this.isWord(word) && this.take("word");
  }

  /** Returns the token's `name`. */
  expect(kind: TokenKind, message?: string): string {
    const { name } = this;
    if (this.kind !== kind) this.fail(message ?? `expected '${kind}'`);
    this.next();
    return name;
  }

  /** One or more, with commas between. */
  list<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.take(",")) items.push(read());
    return items;
  }

  /** A decimal or hexadecimal literal that fits the width. */
  unsigned(bits: 32 | 64, message: string): bigint {
    if ((this.kind !== "integer" && this.kind !== "hexadecimal") || this.name.startsWith("-")) this.fail(message);
    const value = BigInt(this.name);
    if (value >> BigInt(bits) !== 0n) this.fail(`expected ${bits}-bit integer (too large)`);
    this.next();
    return value;
  }

  unsigned32(message: string): number {
    return Number(this.unsigned(32, message));
  }

  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  next(): void {
    const { text } = this;
    const start = this.#skipBlank(this.end);
    this.start = start;
    this.number = -1;
    this.name = "";
    if (start >= text.length) return this.#finish("end", start);
    const code = text.charCodeAt(start);
    switch (text[start]) {
      case "\n":
        // One token also covers the blank and comment lines that follow.
        return this.#finish("newline", afterEmptyLines(text, start));
      case "%":
        return this.#percent();
      case "$":
        return this.#named("physical", start + 1, IN_REGISTER);
      case ":":
        return text[start + 1] === ":" ? this.#finish("::", start + 2) : this.#finish(":", start + 1);
      case "@":
        return this.#nameOrNumber("global", start + 1);
      case "&":
        return this.#quotable("external", start + 1);
      case '"':
        return this.#quotable("string", start);
      case "`":
        this.#finish("irConstant", this.#closing(start) + 1);
        this.name = this.spelling.slice(1, -1);
        return;
      default:
        if (text.startsWith("bb.", start)) return this.#numbered("label", start + "bb.".length);
        if (CLASSES[code] === LETTER) return this.#named("word", start, IN_WORD);
        if (CLASSES[code] === DIGIT || (text[start] === "-" && this.#has(start + 1, DIGIT))) return this.#numeral();
        return this.#punctuation(code);
    }
  }

  #punctuation(code: number): void {
    const { text, start } = this;
    const mark = PUNCTUATION_BY_CODE[code] ?? this.fail(`unexpected character '${text[start]}'`);
    if (mark === "!" && this.#has(start + 1, IN_WORD & ~DIGIT)) {
      this.#named("!word", start + 1, IN_WORD);
      if (!METADATA_WORD.test(this.spelling)) this.fail(`use of unknown metadata keyword '${this.spelling}'`);
    } else if (mark === "<" && text.startsWith("<mcsymbol ", start)) {
      this.#quotable("symbol", start + "<mcsymbol ".length);
      if (text[this.end] !== ">") this.fail("expected the '<mcsymbol ...' to be closed by a '>'", this.end);
      this.end++;
    } else this.#finish(mark, start + 1);
  }

  #percent(): void {
    const after = this.start + 1;
    if (this.#has(after, DIGIT)) return this.#nameOrNumber("virtual", after);
    if (!this.#has(after, IN_REGISTER)) this.fail("unexpected character '%'");
    this.#named("virtual", after, IN_REGISTER);
    const prefix = this.text[this.end] === "." ? PREFIXES.find((known) => known === this.name) : undefined;
    const rest = this.end + 1;
    if (prefix === "subreg") this.#quotable("%subreg", rest);
    else if (prefix === "ir" || prefix === "ir-block") this.#nameOrNumber(`%${prefix}`, rest);
    else if (prefix === "bb" || (prefix && this.#has(rest, DIGIT))) this.#numbered(`%${prefix}`, rest);
  }

  /** A number, and for blocks and stack objects perhaps `.name`. */
  #numbered(kind: TokenKind, from: number): void {
    if (!this.#has(from, DIGIT)) this.fail("expected a number after '%bb.'", from);
    this.#nameOrNumber(kind, from);
    const mayHaveName = kind === "label" || kind === "%bb" || kind === "%stack";
    if (mayHaveName && this.text[this.end] === ".") this.#named(kind, this.end + 1, IN_WORD);
  }

  #nameOrNumber(kind: TokenKind, from: number): void {
    const { text } = this;
    let end = from;
    let number = 0;
    for (let digit; end < text.length && (digit = text.charCodeAt(end) - ZERO) >= 0 && digit <= 9; end++) {
      number = number * 10 + digit;
    }
    if (end === from) return this.#quotable(kind, from);
    if (number > 0xffffffff) this.fail("expected 32-bit integer (too large)");
    this.number = number;
    this.name = "";
    this.#finish(kind, end);
  }

  #quotable(kind: TokenKind, from: number): void {
    if (this.text[from] !== '"') return this.#named(kind, from, IN_WORD);
    this.#finish(kind, this.#closing(from) + 1);
    this.name = String(readName(this.text.slice(from, this.end)));
  }

  #closing(open: number): number {
    const { text } = this;
    let at = open + 1;
    while (at < text.length && text[at] !== text[open] && text[at] !== "\n") at++;
    if (text[at] !== text[open]) this.fail(`end of machine instruction reached before the closing '${text[open]}'`, at);
    return at;
  }

  #numeral(): void {
    const { text, start } = this;
    this.#named("integer", start + 1, DIGIT);
    NUMBER_WITH_LETTERS.lastIndex = start;
    if (this.#has(this.end, LETTER | DOT) && NUMBER_WITH_LETTERS.test(text)) {
      this.end = NUMBER_WITH_LETTERS.lastIndex;
      this.kind = /[.HKLMR]/.test(this.spelling) ? "float" : "hexadecimal";
    }
    this.name = this.spelling;
  }

  #named(kind: TokenKind, from: number, classes: number): void {
    let end = from;
    while (this.#has(end, classes)) end++;
    this.name = this.text.slice(from, end);
    this.#finish(kind, end);
  }

  #finish(kind: TokenKind, end: number): void {
    this.kind = kind;
    this.end = end;
  }

  #has(at: number, classes: number): boolean {
    const code = at < this.text.length ? this.text.charCodeAt(at) : 0;
    return code < 128 && (CLASSES[code] & classes) !== 0;
  }

  #skipBlank(from: number): number {
    const { text } = this;
    let at = from;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === 32 || code === 9 || code === 13) at++;
      else if (text[at] === ";") at = (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
      else if (text[at] === "/" && text[at + 1] === "*") {
        at = (text.indexOf("*/", at) + 1 || this.fail("this comment is never closed", at)) + 1;
      } else break;
    }
    return at;
  }
}
