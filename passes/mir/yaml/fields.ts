// Typed access to a YAML mapping, with the complaints of LLVM's reader.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile, SourceRange } from "../../../support/source.ts";
import { oneSlipFrom } from "../../../support/suggest.ts";
import type { MappingNode, ScalarNode, YamlNode } from "./read.ts";
import type { YamlValue } from "./value.ts";

const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;

const SMALL_NUMBER = /^(?:0|[1-9]\d{0,8})$/;
/** What a release might name a key. Anything else is likely a line of the body that lost its indentation. */
const KEY = /^[A-Za-z][\w-]*$/;
const NONE: readonly never[] = [];
const NO_ENTRIES: MappingNode["entries"] = new Map();

export class Fields {
  readonly file: SourceFile;
  readonly known: ReadonlySet<string>;
  readonly #start: number;
  readonly #entries: MappingNode["entries"];

  /** Other keys are allowed too, unless they look like slips. */
  constructor(file: SourceFile, node: YamlNode, known: ReadonlySet<string>) {
    this.file = file;
    this.known = known;
    this.#start = node.start;
    if (node.kind !== "mapping" && node.kind !== "empty") this.fail("not a mapping", node);
    this.#entries = node.kind === "mapping" ? node.entries : NO_ENTRIES;
    for (const key of this.#entries.keys()) if (!known.has(key)) this.#refuseSlip(key);
  }

  #refuseSlip(key: string): void {
    const meant = oneSlipFrom(key, this.known);
    if (!meant && KEY.test(key)) return;
    const notes = meant ? [{ severity: "note", message: `did you mean '${meant}'?` } as const] : [];
    throw new InputError(`unknown key '${key}'`, this.rangeOf(key), notes);
  }

  rangeOf(key: string): SourceRange {
    return this.file.range(this.#entries.get(key)?.keyStart ?? this.#start);
  }

  fail(message: string, at?: { readonly start: number }): never {
    throw new InputError(message, this.file.range(at?.start ?? this.#start));
  }

  keys(): Iterable<string> {
    return this.#entries.keys();
  }

  node(key: string): YamlNode | undefined {
    return this.#entries.get(key)?.value;
  }

  require(...keys: readonly string[]): this {
    for (const key of keys) if (!this.#entries.has(key)) this.fail(`missing required key '${key}'`);
    return this;
  }

  /** For keys that the value of another rules out. */
  forbid(...keys: readonly string[]): void {
    for (const key of keys) {
      const entry = this.#entries.get(key);
      if (entry) this.fail(`unknown key '${key}'`, { start: entry.keyStart });
    }
  }

  /** The `id` that every row of a table has. */
  id(): number {
    return this.unsigned("id") ?? this.fail("invalid number", this.require("id").node("id"));
  }

  /** A string that is required, though it may be empty. */
  text(key: string): ScalarNode {
    return this.scalar(key) ?? { kind: "scalar", start: this.require(key).node(key)!.start, style: "plain", text: "" };
  }

  /** Absent for an empty string too. */
  scalar(key: string): ScalarNode | undefined {
    const node = this.#entries.get(key)?.value;
    if (!node || node.kind === "empty") return undefined;
    if (node.kind !== "scalar") return this.#asScalar(node);
    return node.text === "" ? undefined : node;
  }

  flag(key: string): boolean | undefined {
    const node = this.scalar(key);
    if (!node) return undefined;
    return TRUE.test(node.text) || (FALSE.test(node.text) ? false : this.fail("invalid boolean", node));
  }

  signed(key: string): number | undefined {
    const node = this.scalar(key);
    return node && this.#number(node);
  }

  unsigned(key: string): number | undefined {
    const node = this.scalar(key);
    return node && (node.text[0] === "-" ? this.fail("invalid number", node) : this.#number(node));
  }

  #number(node: ScalarNode): number {
    if (SMALL_NUMBER.test(node.text)) return Number(node.text);
    const digits = node.text.replace(/^-/, "").replace(/^0(?=\d)/, "0o");
    if (!/^(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(digits)) this.fail("invalid number", node);
    if (Number(digits) > Number.MAX_SAFE_INTEGER) this.fail("out of range number", node);
    return node.text.startsWith("-") ? 0 - Number(digits) : Number(digits);
  }

  /** 0 counts as absent. */
  alignment(key: string): number | undefined {
    const value = this.unsigned(key);
    if (value && 2 ** Math.round(Math.log2(value)) !== value) this.fail("must be 0 or a power of two", this.node(key));
    return value || undefined;
  }

  choice<Choice extends string>(key: string, choices: readonly Choice[]): Choice | undefined {
    const node = this.scalar(key);
    if (node && !choices.includes(node.text as Choice)) this.fail("unknown enumerated scalar", node);
    return node?.text as Choice | undefined;
  }

  fields(key: string, known: ReadonlySet<string>): Fields {
    return new Fields(this.file, this.node(key) ?? { kind: "empty", start: this.#start }, known);
  }

  /** A sequence of mappings. */
  rows(key: string, known: ReadonlySet<string>): readonly Fields[] {
    if (!this.#entries.has(key)) return NONE;
    return this.#items(key).map((item) => new Fields(this.file, item, known));
  }

  scalars(key: string): readonly ScalarNode[] {
    if (!this.#entries.has(key)) return NONE;
    return this.#items(key).map((item) => this.#asScalar(item));
  }

  /** As LLVM would print it after reading it. */
  value(key: string): YamlValue {
    return valueOf(this.#entries.get(key)!.value);
  }

  /** As it is written, where its type is not known. */
  verbatim(key: string): YamlValue {
    return verbatimOf(this.#entries.get(key)!.value);
  }

  #items(key: string): readonly YamlNode[] {
    const node = this.node(key);
    if (!node || node.kind === "empty" || (node.kind === "scalar" && /^(~|null)$/i.test(node.text))) return [];
    return node.kind === "sequence" ? node.items : this.fail("not a sequence", node);
  }

  #asScalar(node: YamlNode): ScalarNode {
    return node.kind === "scalar" ? node : this.fail("unexpected scalar", node);
  }
}

function mappingOf({ entries, flow }: MappingNode, convert: (node: YamlNode) => YamlValue): YamlValue {
  return { entries: new Map(Array.from(entries, ([key, { value }]) => [key, convert(value)])), flow };
}

function verbatimOf(node: YamlNode): YamlValue {
  switch (node.kind) {
    case "empty":
      return { verbatim: "" };
    case "sequence":
      return node.flow && node.items.length > 0 ? { items: node.items.map(verbatimOf) } : node.items.map(verbatimOf);
    case "mapping":
      return mappingOf(node, verbatimOf);
    case "scalar":
      if (node.style === "plain") return { verbatim: node.text };
      if (node.style === "literal") return literalText(node.text);
      return /^[ -~]*$/.test(node.text) ? { verbatim: `'${node.text.replaceAll("'", "''")}'` } : node.text;
  }
}

/** Without its indentation, which may not suit the place where it prints. */
function literalText(block: string): string {
  const indent = /^ *(?=\S)/m.exec(block)?.[0].length ?? 0;
  return `${block
    .replace(new RegExp(`^ {0,${indent}}`, "gm"), "")
    .replaceAll("\r", "")
    .trimEnd()}\n`;
}

function valueOf(node: YamlNode): YamlValue {
  switch (node.kind) {
    case "empty":
      return "";
    case "sequence":
      return node.items.map(valueOf);
    case "mapping":
      return mappingOf(node, valueOf);
    case "scalar":
      if (node.style !== "plain") return node.text;
      if (/^(true|false)$/.test(node.text)) return node.text === "true";
      return /^(-?\d+|0x[\da-fA-F]+)$/.test(node.text) ? BigInt(node.text) : node.text;
  }
}
