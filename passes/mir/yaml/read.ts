// The part of YAML that MIR uses, read as leniently as LLVM reads it. Every node keeps its place in the file.
import { InputError } from "../../../support/diagnostics.ts";
import { memoized } from "../../../support/memoized.ts";
import type { SourceFile } from "../../../support/source.ts";
import { MAX_NESTING } from "../limits.ts";

export interface ScalarNode {
  readonly kind: "scalar";
  readonly start: number;
  /** A literal block (`|`) keeps its indentation, so offsets into its text are offsets from `start`. */
  readonly style: "plain" | "quoted" | "literal";
  readonly text: string;
}

export interface MappingNode {
  readonly kind: "mapping";
  readonly start: number;
  readonly flow: boolean;
  readonly entries: ReadonlyMap<string, Entry>;
}

interface Entry {
  readonly keyStart: number;
  readonly value: YamlNode;
}

export type YamlNode =
  | ScalarNode
  | MappingNode
  | { readonly kind: "sequence"; readonly start: number; readonly flow: boolean; readonly items: readonly YamlNode[] }
  | { readonly kind: "empty"; readonly start: number };

const DOCUMENT_MARKER = /(?:---|\.\.\.)(?=\s|$)/y;
const DIRECTIVE = /(?<=^|\n)%.*/y;
const DASH = /-(?=\s|$)/y;
const BLOCK_COLON = /[ \t]*:(?=\s|$)/y;
const LITERAL_HEADER = /[|>][-+\d]{0,2}[ \t]*(?:#.*)?(?:\r?\n|$)/y;
const PLAIN_END = /(?=:(?:\s|$)|[ \t]#|[\r\n]|$)/g;
const FLOW_PLAIN_END = /(?=:(?:[\s,[\]{}]|$)|[ \t]#|[\r\n,[\]{}]|$)/g;
const ESCAPES: Readonly<Record<string, string>> = { 0: "\0", a: "\x07", b: "\b", t: "\t", n: "\n", r: "\r", e: "\x1b" };

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const HASH = 35;
const HYPHEN = 45;
const DOT = 46;
/** In place of a column. */
const DOCUMENT_END = -1;

const LINE_WITH_TEXT = /(?<=^|\n) *[^ \r\n]/g;
const lineIndentedLessThan = memoized((indent: number) => new RegExp(`\\n {0,${indent - 1}}[^ \\r\\n]`, "g"));

/** The documents that are not empty, each read when it is asked for. */
export function* readDocuments(file: SourceFile): Generator<YamlNode, undefined> {
  if (!file.text.includes("\n") && /\r./.test(file.text)) {
    throw new InputError(`the lines of '${file.name}' end in a bare CR: save it with LF or CRLF`);
  }
  const reader = new Reader(file);
  for (let node = reader.document(); node; node = reader.document()) yield node;
}

class Reader {
  readonly #file: SourceFile;
  readonly #text: string;
  #at = 0;
  /** Of the line that `#at` lies in. */
  #lineStart = 0;
  #depth = 0;

  constructor(file: SourceFile) {
    this.#file = file;
    this.#text = file.text;
  }

  document(): YamlNode | undefined {
    for (;;) {
      const isEnd = this.#nextColumn() === DOCUMENT_END;
      if (this.#at >= this.#text.length) return undefined;
      if (isEnd) this.#at += "---".length;
      else if (this.#text[this.#at] !== "%" || !this.#take(DIRECTIVE)) break;
    }
    const node = this.#blockNode(-1, false);
    if (this.#nextColumn() !== DOCUMENT_END) this.#fail("Unexpected token. Expected the end of the document");
    return node;
  }

  #blockNode(parentIndent: number, isMappingValue: boolean): YamlNode {
    const before = this.#at;
    const column = this.#nextColumn();
    const start = this.#at;
    const first = column === DOCUMENT_END ? "" : this.#text[start];
    const isItem = first === "-" && this.#sees(DASH);
    if (column < (isItem && isMappingValue ? parentIndent : parentIndent + 1)) return { kind: "empty", start: before };
    if ((first === "|" || first === ">") && this.#take(LITERAL_HEADER)) return this.#literal(Math.max(parentIndent, 0));
    if (isItem) return this.#blockSequence(column);
    if (first === "[" || first === "{") return this.#flowNode();
    const scalar = this.#scalar(PLAIN_END);
    if (!this.#sees(BLOCK_COLON)) {
      return scalar.style === "plain" && this.#nextColumn() > parentIndent
        ? this.#continued(scalar, parentIndent)
        : scalar;
    }
    if (isMappingValue && start - column <= before) {
      this.#fail("Unexpected token. A mapping cannot start on the line of its key");
    }
    return this.#blockMapping(column, scalar);
  }

  #blockSequence(indent: number): YamlNode {
    const start = this.#at;
    const items = [];
    this.#descend(start);
    while (this.#continuesAt(indent) && this.#take(DASH)) items.push(this.#blockNode(indent, false));
    this.#depth--;
    return { kind: "sequence", start, flow: false, items };
  }

  #blockMapping(indent: number, firstKey: ScalarNode): MappingNode {
    const { start } = firstKey;
    const entries = new Map<string, Entry>();
    this.#descend(start);
    for (let key = firstKey; ; key = this.#key(entries, PLAIN_END)) {
      if (!this.#take(BLOCK_COLON)) this.#fail("Could not find expected : for simple key", key.start);
      entries.set(key.text, { keyStart: key.start, value: this.#blockNode(indent, true) });
      if (!this.#continuesAt(indent)) break;
    }
    this.#depth--;
    return { kind: "mapping", start, flow: false, entries };
  }

  #key(entries: MappingNode["entries"], end: RegExp): ScalarNode {
    const key = this.#scalar(end);
    if (entries.has(key.text)) this.#fail(`duplicated mapping key '${key.text}'`, key.start);
    return key;
  }

  #continuesAt(indent: number): boolean {
    const column = this.#nextColumn();
    if (column > indent) this.#fail("Unexpected token. Expected Key or Block End");
    return column === indent;
  }

  #flowNode(): YamlNode {
    const opener = this.#peek();
    if (opener !== "[" && opener !== "{") return this.#scalar(FLOW_PLAIN_END);
    const start = this.#at++;
    this.#descend(this.#at);
    const node = opener === "[" ? this.#flowSequence(start) : this.#flowMapping(start);
    this.#depth--;
    return node;
  }

  #flowSequence(start: number): YamlNode {
    const items: YamlNode[] = [];
    while (this.#hasEntry("]", items.length > 0)) items.push(this.#flowNode());
    return { kind: "sequence", start, flow: true, items };
  }

  #flowMapping(start: number): MappingNode {
    const entries = new Map<string, Entry>();
    while (this.#hasEntry("}", entries.size > 0)) {
      const key = this.#key(entries, FLOW_PLAIN_END);
      const hasColon = this.#peek() === ":";
      if (hasColon) this.#at++;
      const hasValue = hasColon && !",}".includes(this.#peek());
      const value: YamlNode = hasValue ? this.#flowNode() : { kind: "empty", start: this.#at };
      entries.set(key.text, { keyStart: key.start, value });
    }
    return { kind: "mapping", start, flow: true, entries };
  }

  /** Moves to the next entry of a flow collection, or past its end. */
  #hasEntry(closer: string, needsComma: boolean): boolean {
    for (let hasComma = !needsComma; ; hasComma = true) {
      const isEnd = this.#nextColumn() === DOCUMENT_END;
      const next = this.#text.charAt(this.#at);
      if (next !== closer && next !== ",") {
        if (!hasComma && next !== "") this.#fail(`Expected , between entries, or the closing ${closer}`);
        return !isEnd || this.#fail(`Could not find closing ${closer}!`);
      }
      this.#at++;
      if (next === closer) return false;
    }
  }

  #scalar(end: RegExp): ScalarNode {
    const start = this.#at;
    const source = this.#text;
    const first = source[start];
    if (first === "'" || first === '"') return this.#quoted(first);
    end.lastIndex = start;
    end.test(source);
    const text = source.slice(start, end.lastIndex).trimEnd();
    if (text === "" || "%@`,]}".includes(first)) this.#fail("Unrecognized character while tokenizing.");
    this.#at = start + text.length;
    return { kind: "scalar", start, style: "plain", text };
  }

  /** A plain scalar goes on over the lines that are indented further than its key. */
  #continued(first: ScalarNode, parentIndent: number): ScalarNode {
    let { text } = first;
    while (this.#nextColumn() > parentIndent) {
      text += ` ${this.#scalar(PLAIN_END).text}`;
      if (this.#sees(BLOCK_COLON)) this.#fail("Unexpected token. A key is indented further than the one before it");
    }
    return { kind: "scalar", start: first.start, style: "plain", text };
  }

  #quoted(quote: string): ScalarNode {
    const start = this.#at;
    const escape = quote === "'" ? "''" : "\\";
    let end = start + 1;
    for (; this.#text[end] !== quote || this.#text.startsWith(escape, end); end++) {
      if (end >= this.#text.length) this.#fail("Expected quote at end of scalar", start);
      if (this.#text.startsWith(escape, end)) end++;
    }
    this.#at = end + 1;
    const lines = this.#text.slice(start + 1, end).split("\n");
    if (lines.length > 1) this.#lineStart = end - lines.at(-1)!.length;
    const folded = lines.length === 1 ? lines[0] : lines.map((line) => line.trim()).join(" ");
    const text =
      quote === "'"
        ? folded.replaceAll("''", "'")
        : folded.replace(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))/g, (_, byte, unit, letter: string) =>
            letter ? (ESCAPES[letter] ?? letter) : String.fromCharCode(Number.parseInt(byte ?? unit, 16)),
          );
    return { kind: "scalar", start, style: "quoted", text };
  }

  #literal(parentIndent: number): ScalarNode {
    const text = this.#text;
    const start = this.#at;
    const indent = this.#columnFoundBy(LINE_WITH_TEXT);
    const column = indent > parentIndent ? this.#columnFoundBy(lineIndentedLessThan(indent)) : indent;
    if (column > parentIndent && text[this.#at] !== "#")
      this.#fail("A text line is less indented than the block scalar");
    const end = (this.#lineStart = this.#at -= column);
    return { kind: "scalar", start, style: "literal", text: text.slice(start, end) };
  }

  /** Moves to the last character of the pattern's next match, which follows only spaces on its line; else to the end. */
  #columnFoundBy(pattern: RegExp): number {
    const text = this.#text;
    const isFound = this.#sees(pattern);
    const at = (this.#at = isFound ? pattern.lastIndex - 1 : text.length);
    let column = 0;
    while (isFound && text[at - column - 1] === " ") column++;
    return column;
  }

  #descend(at: number): void {
    if (++this.#depth > MAX_NESTING) this.#fail(`collections nest more than ${MAX_NESTING} deep`, at);
  }

  /** Moves past blanks and comments, and gives the column of what follows. */
  #nextColumn(): number {
    const text = this.#text;
    let at = this.#at;
    let code = 0;
    while (at < text.length) {
      code = text.charCodeAt(at);
      if (code === SPACE || code === TAB || code === RETURN) at++;
      else if (code === LINE_FEED) this.#lineStart = ++at;
      else if (code === HASH) this.#lineStart = at = text.indexOf("\n", at) + 1 || text.length;
      else break;
    }
    this.#at = at;
    const column = at - this.#lineStart;
    const isEnd =
      at >= text.length || (column === 0 && (code === HYPHEN || code === DOT) && this.#sees(DOCUMENT_MARKER));
    return isEnd ? DOCUMENT_END : column;
  }

  #peek(): string {
    this.#nextColumn();
    return this.#text.charAt(this.#at);
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #take(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #fail(message: string, at: number = this.#at): never {
    throw new InputError(message, this.#file.range(at));
  }
}
