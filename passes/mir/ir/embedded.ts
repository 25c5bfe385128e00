import type { SourceFile } from "../../../support/source.ts";
import { AttributeSet } from "./attributes.ts";
import type { DataLayout } from "./data-layout.ts";
import { type FunctionSyntax, firstType, valuesOf } from "./functions.ts";
import type { MetadataTable } from "./metadata.ts";
import type { IrFunction, IrGlobal, IrModule, StubAttributes } from "./module.ts";
import { printIr, type Stub } from "./print.ts";
import { readLinkage, readPlacement } from "./symbols.ts";
import type { ModuleSyntax } from "./syntax.ts";
import { after, type Tokens } from "./tokens.ts";
import { type TypeReader, UNSIZED } from "./types.ts";

export interface ModuleSettings {
  readonly triple: string;
  /** The target's, which llc puts in place of the module's own. */
  readonly dataLayout: DataLayout;
  /** From the command line, for each function that lacks them. `target-features` is appended to a function's own. */
  readonly attributes: ReadonlyMap<string, string>;
}

const CALLING_CONVENTION = /^(cc\d+|[a-z_\d]+cc|(amdgpu|aarch64|riscv|ptx|spir|intel)_\w+)$/;

const STRING_OR_COMMENT = /("[^"\n]*")|(?:[;#]|^%).*/gm;

const STUB_BLOCKS: IrFunction["blocks"] = new Map([["entry", { name: "entry" }]]);
const STUB_PREFIX: ReadonlySet<string> = new Set(["define", "void"]);
const NO_WORDS: ReadonlySet<string> = new Set();
const NO_VALUES: IrFunction["values"] = new Map();

/** As they print, and as they are asked for. */
interface Attributes {
  readonly set: AttributeSet;
  readonly byName: ReadonlyMap<string, string>;
}

export class EmbeddedModule implements IrModule {
  readonly triple: string;
  readonly dataLayout: DataLayout;
  readonly globals = new Map<string | number, IrGlobal>();
  readonly metadata: MetadataTable;
  readonly types: TypeReader;
  readonly flags: ReadonlyMap<string, string>;
  readonly namedMetadata: ReadonlySet<string>;
  readonly #syntax: ModuleSyntax;
  readonly #fileName: string;
  readonly #attributes: ReadonlyMap<string, string>;
  readonly #stubs: Stub[] = [];
  /** Stubs come by the thousand, and most have only the attributes of the command line. */
  #plain: Attributes | undefined;

  constructor(file: SourceFile, syntax: ModuleSyntax, settings: ModuleSettings) {
    this.triple = settings.triple;
    this.dataLayout = settings.dataLayout;
    this.metadata = syntax.metadata;
    this.types = syntax.types;
    this.flags = syntax.flags;
    this.namedMetadata = new Set(syntax.namedMetadata.map(([{ text }]) => text.slice(1)));
    this.#syntax = syntax;
    this.#fileName = file.name;
    this.#attributes = settings.attributes;
    if (!syntax.metadata.isEmpty) numberMetadata(syntax, file);
    for (const { variable } of syntax.variables) this.globals.set(variable.name, variable);
    for (const fn of syntax.functions) this.globals.set(fn.name, this.#describe(fn));
  }

  defineStub(name: string, given?: StubAttributes): IrFunction {
    const { set, byName } = this.#stubAttributes(given);
    const fn = this.#stub(name, byName);
    this.#stubs.push({ name, attributes: set, hasInlineAttributes: given?.isInline });
    this.globals.set(name, fn);
    return fn;
  }

  describeStub(name: string, given?: StubAttributes): IrFunction {
    return this.#stub(name, this.#stubAttributes(given).byName);
  }

  print(keepsLayout: boolean): string {
    const layout = (keepsLayout && this.#syntax.header.get("datalayout")) || this.dataLayout.text;
    return printIr(this.#syntax, this.#stubs, this.#fileName, this, layout);
  }

  #stubAttributes(given: StubAttributes | undefined): Attributes {
    if (!given && this.#plain) return this.#plain;
    const set = new AttributeSet();
    for (const keyword of given?.keywords ?? []) set.keywords.set(keyword, "");
    for (const [key, value] of given?.strings ?? []) set.strings.set(key, value);
    const attributes = { set, byName: this.#completeAttributes(set) };
    return given ? attributes : (this.#plain = attributes);
  }

  #stub(name: string, attributes: ReadonlyMap<string, string>): IrFunction {
    return {
      kind: "function",
      name,
      linkage: "external",
      visibility: "default",
      dllStorage: undefined,
      isDsoLocal: false,
      align: undefined,
      section: undefined,
      isDeclaration: false,
      addressSpace: this.dataLayout.programAddressSpace,
      attributes,
      callingConvention: "ccc",
      isVariadic: false,
      returnType: UNSIZED,
      returnAttributes: STUB_PREFIX,
      parameterAttributes: NO_WORDS,
      values: NO_VALUES,
      blocks: STUB_BLOCKS,
      personality: undefined,
      subprogram: undefined,
    };
  }

  #completeAttributes(attributes: AttributeSet): Map<string, string> {
    for (const [key, value] of this.#attributes) {
      const own = attributes.strings.get(key);
      attributes.strings.set(key, key === "target-features" && own ? `${own},${value}` : (own ?? value));
    }
    return new Map([...attributes.keywords, ...attributes.strings]);
  }

  #describe(syntax: FunctionSyntax): IrFunction {
    const { name, prefix, suffix, blocks } = syntax;
    const { types } = this;
    const { linkage, visibility, dllStorage, isDsoLocal } = readLinkage(prefix);
    const { align, section } = readPlacement(suffix);
    return {
      kind: "function",
      name,
      linkage,
      visibility,
      dllStorage,
      isDsoLocal,
      align,
      section,
      isDeclaration: !blocks,
      addressSpace: Number(after(syntax.qualifiers, "addrspace", 2) ?? this.dataLayout.programAddressSpace),
      attributes: this.#completeAttributes(syntax.attributes),
      callingConvention: prefix.find((token) => CALLING_CONVENTION.test(token.text))?.text ?? "ccc",
      isVariadic: syntax.parameters.at(-1)?.tokens[0]?.text === "...",
      returnType: firstType(prefix, types)?.type ?? UNSIZED,
      returnAttributes: new Set(prefix.map((token) => token.text)),
      parameterAttributes: new Set(syntax.parameters.flatMap(({ tokens }) => tokens.map((token) => token.text))),
      values: valuesOf(syntax, types),
      blocks: new Map(blocks?.map((block) => [block.name, { name: block.name }])),
      personality: after(suffix, "personality", 2)?.slice(1),
      subprogram: this.metadata.node(after(suffix, "!dbg", 1) ?? ""),
    };
  }
}

function numberMetadata({ metadata, variables, namedMetadata, functions, end }: ModuleSyntax, file: SourceFile): void {
  const reach = (tokens: Tokens): void => metadata.reach(tokens.map((token) => token.text));
  for (const { tokens } of variables) reach(tokens);
  for (const tokens of namedMetadata) reach(tokens);
  for (const { prefix, suffix, blocks = [] } of functions) {
    for (const tokens of [prefix, suffix, ...blocks.flatMap((block) => block.statements)]) reach(tokens);
  }
  const code = file.text.slice(end).replace(STRING_OR_COMMENT, "$1");
  metadata.keep(Array.from(code.matchAll(/!\s*0*(\d+)/g), ([, number]) => `!${number}`));
}
