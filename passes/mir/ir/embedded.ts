import type { SourceFile } from "../../../support/source.ts";
import { AttributeSet } from "./attributes.ts";
import type { DataLayout } from "./data-layout.ts";
import { type FunctionSyntax, firstType, valuesOf } from "./functions.ts";
import type { MetadataTable } from "./metadata.ts";
import type { IrFunction, IrGlobal, IrModule, StubAttributes } from "./module.ts";
import { printIr } from "./print.ts";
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

function words(...texts: readonly string[]): Tokens {
  return texts.map((text) => ({ text, start: 0, gap: "space", depth: 0 }));
}

const STUB = {
  prefix: words("define", "void"),
  parameters: [],
  qualifiers: [],
  suffix: [],
  blocks: [{ name: "entry", statements: [words("unreachable")] }],
};

function stubNamed(name: string, given?: StubAttributes): FunctionSyntax {
  const attributes = new AttributeSet();
  for (const keyword of given?.keywords ?? []) attributes.keywords.set(keyword, "");
  for (const [key, value] of given?.strings ?? []) attributes.strings.set(key, value);
  const { prefix, parameters, qualifiers, suffix, blocks } = STUB;
  return { name, prefix, parameters, qualifiers, attributes, hasInlineAttributes: given?.isInline, suffix, blocks };
}

interface Stub {
  readonly syntax: FunctionSyntax;
  readonly fn: IrFunction;
}

export class EmbeddedModule implements IrModule {
  readonly triple: string;
  readonly dataLayout: DataLayout;
  readonly globals = new Map<string | number, IrGlobal>();
  readonly metadata: MetadataTable;
  readonly types: TypeReader;
  readonly flags: ReadonlyMap<string, string>;
  readonly #syntax: ModuleSyntax;
  readonly #fileName: string;
  readonly #attributes: ReadonlyMap<string, string>;
  #plainStub: Stub | undefined;

  constructor(file: SourceFile, syntax: ModuleSyntax, settings: ModuleSettings) {
    this.triple = settings.triple;
    this.dataLayout = settings.dataLayout;
    this.metadata = syntax.metadata;
    this.types = syntax.types;
    this.flags = syntax.flags;
    this.#syntax = syntax;
    this.#fileName = file.name;
    this.#attributes = settings.attributes;
    numberMetadata(syntax, file);
    for (const { variable } of syntax.variables) this.globals.set(variable.name, variable);
    for (const fn of syntax.functions) this.globals.set(fn.name, this.#describe(fn));
  }

  defineStub(name: string, attributes?: StubAttributes): IrFunction {
    const { syntax, fn } = this.#stub(name, attributes);
    this.#syntax.functions.push(syntax);
    this.globals.set(name, fn);
    return fn;
  }

  describeStub(name: string, attributes?: StubAttributes): IrFunction {
    return this.#stub(name, attributes).fn;
  }

  print(): string {
    return printIr(this.#syntax, this.#fileName, this);
  }

  /** Stubs come by the thousand, and differ only in name and attributes. */
  #stub(name: string, attributes: StubAttributes | undefined): Stub {
    if (!this.#plainStub) {
      const syntax = stubNamed("");
      this.#plainStub = { syntax, fn: this.#describe(syntax) };
    }
    const plain = this.#plainStub;
    if (!attributes) return { syntax: { ...plain.syntax, name }, fn: { ...plain.fn, name } };
    const syntax = stubNamed(name, attributes);
    return { syntax, fn: { ...plain.fn, name, attributes: this.#completeAttributes(syntax) } };
  }

  #completeAttributes({ attributes }: FunctionSyntax): Map<string, string> {
    for (const [key, value] of this.#attributes) {
      const own = attributes.strings.get(key);
      attributes.strings.set(key, key === "target-features" && own ? `${own},${value}` : (own ?? value));
    }
    return new Map([...attributes.keywords, ...attributes.strings]);
  }

  #describe(syntax: FunctionSyntax): IrFunction {
    const { name, prefix, suffix, blocks } = syntax;
    const { types } = this;
    return {
      kind: "function",
      name,
      ...readLinkage(prefix),
      ...readPlacement(suffix),
      isDeclaration: !blocks,
      addressSpace: Number(after(syntax.qualifiers, "addrspace", 2) ?? this.dataLayout.programAddressSpace),
      attributes: this.#completeAttributes(syntax),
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
  if (metadata.isEmpty) return;
  const code = file.text.slice(end).replace(STRING_OR_COMMENT, "$1");
  metadata.keep(Array.from(code.matchAll(/!\s*0*(\d+)/g), ([, number]) => `!${number}`));
}
