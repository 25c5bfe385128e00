// The top level of an IR module, sorted by kind. It needs no target, so the triple can be read from it first.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { AttributeSet } from "./attributes.ts";
import { type FunctionSyntax, readFunction } from "./functions.ts";
import { contentOf, MetadataTable } from "./metadata.ts";
import type { IrVariable } from "./module.ts";
import { readName } from "./names.ts";
import { isMetadataNode } from "./shapes.ts";
import { readVariable } from "./symbols.ts";
import { type Fail, inside, render, splitAtCommas, splitBefore, stringOf, type Tokens, tokenize } from "./tokens.ts";
import { TypeReader } from "./types.ts";

export interface ModuleSyntax {
  /** `source_filename`, `triple` and `datalayout`. */
  readonly header: Map<string, string>;
  readonly assembly: Tokens[];
  readonly types: TypeReader;
  readonly comdats: Tokens[];
  readonly variables: { readonly tokens: Tokens; readonly variable: IrVariable }[];
  readonly functions: FunctionSyntax[];
  readonly groups: Map<string, AttributeSet>;
  readonly namedMetadata: Tokens[];
  readonly metadata: MetadataTable;
  readonly flags: Map<string, string>;
  /** The file has no IR. */
  readonly isEmpty: boolean;
  /** Where its text ends in the file. */
  readonly end: number;
}

const KEYWORD = /^(define|declare|attributes|source_filename|module|uselistorder(_bb)?)$/;

/** `text` lies at `offset` in the file. Of an instruction, only the opcode is checked. */
export function readModuleSyntax(file: SourceFile, text: string, offset: number): ModuleSyntax {
  const module: ModuleSyntax = {
    header: new Map(),
    assembly: [],
    types: new TypeReader(),
    comdats: [],
    variables: [],
    functions: [],
    groups: new Map(),
    namedMetadata: [],
    metadata: new MetadataTable(),
    flags: new Map(),
    isEmpty: text === "",
    end: offset + text.length,
  };
  if (module.isEmpty) return module;
  const fail: Fail = (message, at) => {
    throw new InputError(message, file.range(at[0].start));
  };
  const all = tokenize(file, text, offset);
  const entities = splitBefore(all, (index) => {
    const word = all[index].text;
    const next = all[index + 1]?.text;
    return KEYWORD.test(word) || (word === "target" && next !== "(") || (next === "=" && /^[%@$!]/.test(word));
  });

  // Symbols come second: they may use types and attribute groups that are defined further down.
  const symbols = entities.filter((entity) => /^(@.*|define|declare)$/.test(entity[0].text));
  for (const entity of entities) if (!readDefinition(module, entity, fail)) fail("expected top-level entity", entity);
  const names = new Set<string | number>();
  for (const tokens of symbols) {
    const variable = tokens[0].text.startsWith("@") ? readVariable(tokens, module.types) : undefined;
    const fn = tokens[0].text.startsWith("@") ? undefined : readFunction(tokens, module, fail);
    const { name } = variable ?? fn ?? fail("expected a global variable or a function", tokens);
    if (names.has(name)) fail(`redefinition of global '@${name}'`, tokens);
    names.add(name);
    if (variable) module.variables.push({ tokens, variable });
    if (fn) module.functions.push(fn);
  }
  for (const token of all) {
    if (token.text[0] === "!" && /^!\d+$/.test(token.text) && !module.metadata.has(token.text)) {
      fail(`use of undefined metadata '${token.text}'`, [token]);
    }
  }
  readFlags(module);
  return module;
}

function readDefinition(module: ModuleSyntax, entity: Tokens, fail: Fail): boolean {
  const first = entity[0].text;
  if (first === "source_filename" || first === "target") {
    module.header.set(first === "target" ? entity[1]?.text : first, stringOf(entity.at(-1)?.text) ?? "");
  } else if (first === "attributes") {
    const group = module.groups.get(entity[1]?.text) ?? new AttributeSet();
    const content = inside(entity, 3);
    for (let index = 0; index < content.length; ) index = group.read(content, index, new Map(), fail);
    module.groups.set(entity[1]?.text, group);
  } else if (first === "module") module.assembly.push(entity);
  else if (entity[1]?.text !== "=") return KEYWORD.test(first);
  else if (first.startsWith("%")) {
    if (entity[2]?.text !== "type") fail("expected 'type' after name", entity);
    module.types.definitions.set(first, entity.slice(3));
  } else if (first.startsWith("$")) module.comdats.push(entity);
  else if (/^!\d+$/.test(first)) {
    if (!isMetadataNode(entity.slice(2))) fail("expected a metadata node", entity);
    if (module.metadata.has(first)) fail("Metadata id is already used", entity);
    module.metadata.define(first, entity.slice(2));
  } else if (first.startsWith("!")) module.namedMetadata.push(entity);
  else return first.startsWith("@");
  return true;
}

function readFlags({ namedMetadata, metadata, flags }: ModuleSyntax): void {
  for (const { text } of namedMetadata.find((entity) => entity[0].text === "!llvm.module.flags") ?? []) {
    const [, key, value] = splitAtCommas(contentOf(metadata.definition(text) ?? []));
    if (key?.length === 1 && value) flags.set(String(readName(key[0].text.slice(1))), render(value));
  }
}
