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
  readonly entries: ReadonlyMap<string, { readonly keyStart: number; readonly value: YamlNode }>;
}

export type YamlNode =
  | ScalarNode
  | MappingNode
  | { readonly kind: "sequence"; readonly start: number; readonly flow: boolean; readonly items: readonly YamlNode[] }
  | { readonly kind: "empty"; readonly start: number };

const DOCUMENT_MARKER = /(?<=^|\n)(?:---|\.\.\.)(?=\s|$)/y;
const DIRECTIVE = /(?<=^|\n)%.*/y;
const DASH = /-(?=\s|$)/y;
const BLOCK_COLON = /[ \t]*:(?=\s|$)/y;
const LITERAL_HEADER = /[|>][-+\d]{0,2}[ \t]*(?:#.*)?(?:\r?\n|$)/y;
const PLAIN_END = /:(?=\s|$)|[ \t]#|[\r\n]|$/g;
const FLOW_PLAIN_END = /:(?=[\s,[\]{}]|$)|[ \t]#|[\r\n,[\]{}]|$/g;
const ESCAPES: Readonly<Record<string, string>> = { 0: "\0", a: "\x07", b: "\b", t: "\t", n: "\n", r: "\r", e: "\x1b" };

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
  #depth = 0;

  constructor(file: SourceFile) {
    this.#file = file;
    this.#text = file.text;
  }

  document(): YamlNode | undefined {
    do this.#skipBlank();
    while (this.#take(DOCUMENT_MARKER) || this.#take(DIRECTIVE));
    if (this.#at >= this.#text.length) return undefined;
    const node = this.#blockNode(-1, false);
    this.#skipBlank();
    if (!this.#atDocumentEnd()) this.#fail("Unexpected token. Expected the end of the document");
    return node;
  }

  #blockNode(parentIndent: number, isMappingValue: boolean): YamlNode {
    const before = this.#at;
    this.#skipBlank();
    const start = this.#at;
    const column = this.#column();
    const onSameLine = start - column <= before;
    const first = this.#text[start];
    const isItem = first === "-" && this.#sees(DASH);
    const leastColumn = isItem && isMappingValue ? parentIndent : parentIndent + 1;
    if (this.#atDocumentEnd() || column < leastColumn) return { kind: "empty", start: before };
    if ((first === "|" || first === ">") && this.#take(LITERAL_HEADER)) return this.#literal(Math.max(parentIndent, 0));
    if (isItem) return this.#nested(() => this.#blockSequence(column));
    if (this.#atFlowCollection()) return this.#flowNode();
    const scalar = this.#scalar(PLAIN_END);
    if (!this.#sees(BLOCK_COLON)) return scalar.style === "plain" ? this.#continued(scalar, parentIndent) : scalar;
    if (isMappingValue && onSameLine) this.#fail("Unexpected token. A mapping cannot start on the line of its key");
    this.#at = start;
    return this.#nested(() => this.#blockMapping(column));
  }

  #blockSequence(indent: number): YamlNode {
    const start = this.#at;
    const items = [];
    while (this.#continuesAt(indent) && this.#take(DASH)) items.push(this.#blockNode(indent, false));
    return { kind: "sequence", start, flow: false, items };
  }

  #blockMapping(indent: number): MappingNode {
    const mapping = { kind: "mapping", start: this.#at, flow: false, entries: new Map() } as const;
    while (this.#continuesAt(indent)) {
      const key = this.#key(mapping, PLAIN_END);
      if (!this.#take(BLOCK_COLON)) this.#fail("Could not find expected : for simple key", key.start);
      mapping.entries.set(key.text, { keyStart: key.start, value: this.#blockNode(indent, true) });
    }
    return mapping;
  }

  #key(mapping: MappingNode, end: RegExp): ScalarNode {
    const key = this.#scalar(end);
    if (mapping.entries.has(key.text)) this.#fail(`duplicated mapping key '${key.text}'`, key.start);
    return key;
  }

  #continuesAt(indent: number): boolean {
    this.#skipBlank();
    if (this.#atDocumentEnd()) return false;
    const column = this.#column();
    if (column > indent) this.#fail("Unexpected token. Expected Key or Block End");
    return column === indent;
  }

  #flowNode(): YamlNode {
    this.#skipBlank();
    const start = this.#at;
    if (!this.#atFlowCollection()) return this.#scalar(FLOW_PLAIN_END);
    if (this.#text[this.#at++] === "[") {
      const items: YamlNode[] = [];
      this.#flowEntries("]", () => items.push(this.#flowNode()));
      return { kind: "sequence", start, flow: true, items };
    }
    const mapping = { kind: "mapping", start, flow: true, entries: new Map() } as const;
    this.#flowEntries("}", () => {
      const key = this.#key(mapping, FLOW_PLAIN_END);
      const hasValue = this.#takeCharacter(":") && !",}".includes(this.#peek());
      const value = hasValue ? this.#flowNode() : { kind: "empty", start: this.#at };
      mapping.entries.set(key.text, { keyStart: key.start, value });
    });
    return mapping;
  }

  #flowEntries(closer: string, readEntry: () => void): void {
    this.#nested(() => {
      while (!this.#takeCharacter(closer)) {
        if (this.#atDocumentEnd()) this.#fail(`Could not find closing ${closer}!`);
        if (this.#takeCharacter(",")) continue;
        readEntry();
        if (!`,${closer}`.includes(this.#peek())) this.#fail(`Expected , between entries, or the closing ${closer}`);
      }
    });
  }

  #scalar(end: RegExp): ScalarNode {
    const start = this.#at;
    const first = this.#text[start];
    if (first === "'" || first === '"') return this.#quoted(first);
    end.lastIndex = start;
    const text = this.#text.slice(start, end.exec(this.#text)!.index).trimEnd();
    if (text === "" || "%@`,]}".includes(first)) this.#fail("Unrecognized character while tokenizing.");
    this.#at += text.length;
    return { kind: "scalar", start, style: "plain", text };
  }

  /** A plain scalar goes on over the lines that are indented further than its key. */
  #continued(first: ScalarNode, parentIndent: number): ScalarNode {
    let { text } = first;
    for (this.#skipBlank(); !this.#atDocumentEnd() && this.#column() > parentIndent; this.#skipBlank()) {
      text += ` ${this.#scalar(PLAIN_END).text}`;
      if (this.#sees(BLOCK_COLON)) this.#fail("Unexpected token. A key is indented further than the one before it");
    }
    return text === first.text ? first : { kind: "scalar", start: first.start, style: "plain", text };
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
    const columnFoundBy = (pattern: RegExp): number | undefined => {
      const isFound = this.#sees(pattern);
      this.#at = isFound ? pattern.lastIndex - 1 : text.length;
      return isFound ? this.#column() : undefined;
    };
    const indent = columnFoundBy(LINE_WITH_TEXT) ?? 0;
    const column = (indent > parentIndent ? columnFoundBy(lineIndentedLessThan(indent)) : indent) ?? 0;
    if (column > parentIndent && text[this.#at] !== "#")
      this.#fail("A text line is less indented than the block scalar");
    this.#at -= column;
    return { kind: "scalar", start, style: "literal", text: text.slice(start, this.#at) };
  }

  #nested<Node>(read: () => Node): Node {
    if (++this.#depth > MAX_NESTING) this.#fail(`collections nest more than ${MAX_NESTING} deep`);
    const node = read();
    this.#depth--;
    return node;
  }

  #skipBlank(): void {
    for (const text = this.#text; this.#at < text.length; ) {
      const code = text.charCodeAt(this.#at);
      if (code === 32 || code === 10 || code === 9 || code === 13) this.#at++;
      else if (text[this.#at] === "#") this.#at = text.indexOf("\n", this.#at) + 1 || text.length;
      else return;
    }
  }

  #peek(): string {
    this.#skipBlank();
    return this.#text.charAt(this.#at);
  }

  #takeCharacter(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #take(pattern: RegExp): boolean {
    if (!this.#sees(pattern)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #atFlowCollection(): boolean {
    return this.#text[this.#at] === "[" || this.#text[this.#at] === "{";
  }

  #atDocumentEnd(): boolean {
    const first = this.#text[this.#at];
    return first === undefined || ((first === "-" || first === ".") && this.#sees(DOCUMENT_MARKER));
  }

  #column(): number {
    return this.#at === 0 || this.#text[this.#at - 1] === "\n"
      ? 0
      : this.#at - this.#text.lastIndexOf("\n", this.#at - 1) - 1;
  }

  #fail(message: string, at: number = this.#at): never {
    throw new InputError(message, this.#file.range(at));
  }
}
