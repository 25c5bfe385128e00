// Prints the IR module in LLVM's layout. Instructions keep the spelling that they came with.
import { AttributeSet } from "./attributes.ts";
import { type BlockSyntax, type FunctionSyntax, firstType, operationOf } from "./functions.ts";
import type { IrModule } from "./module.ts";
import { escapeString, readName, spellName } from "./names.ts";
import { impliesDsoLocal, readLinkage } from "./symbols.ts";
import type { ModuleSyntax } from "./syntax.ts";
import { indexOf, inside, render, splitAtCommas, splitBefore, type Tokens } from "./tokens.ts";

const COMMENT_COLUMN = 50;

/** A function that the module's text lacks. */
export interface Stub {
  readonly name: string;
  readonly attributes: AttributeSet;
  /** They print after the parameters, not as a numbered group. */
  readonly hasInlineAttributes: boolean | undefined;
}

export function printIr(
  syntax: ModuleSyntax,
  stubs: readonly Stub[],
  fileName: string,
  module: IrModule,
  layout: string,
): string {
  const printer = new Printer(syntax, stubs, module);
  let text = `; ModuleID = '${fileName}'\n`;
  text += `source_filename = "${escapeString(syntax.header.get("source_filename") ?? fileName)}"\n`;
  if (layout) text += `target datalayout = "${layout}"\n`;
  if (module.triple) text += `target triple = "${module.triple}"\n`;
  if (!syntax.isEmpty) text += printSymbols(syntax, printer);
  for (let index = 0; index < stubs.length; index++) text += printer.stub(stubs[index]);
  text += paragraph(printer.groups());
  if (syntax.isEmpty) return text;
  return (
    text + paragraph(syntax.namedMetadata.map((tokens) => printer.render(tokens))) + paragraph(syntax.metadata.lines())
  );
}

function printSymbols(syntax: ModuleSyntax, printer: Printer): string {
  const symbols = (kind: string): string[] =>
    syntax.variables.filter(({ variable }) => variable.kind === kind).map(({ tokens }) => printer.variable(tokens));
  const paragraphs = [
    syntax.assembly.map((tokens) => render(tokens)),
    printer.usedTypes(),
    ...syntax.comdats.map((tokens) => [render(tokens)]),
    symbols("variable"),
    symbols("alias"),
    symbols("ifunc"),
    ...syntax.functions.map((fn) => [printer.function(fn)]),
  ];
  return paragraphs.map(paragraph).join("");
}

/** With the blank line before it. */
function paragraph(lines: readonly string[]): string {
  return lines.length > 0 ? `\n${lines.join("\n")}\n` : "";
}

function isGroup(word: string): boolean {
  return word[0] === "#" && /^#\d+$/.test(word);
}

function commentOn(attributes: AttributeSet): string {
  return attributes.keywords.size > 0 ? `; Function Attrs: ${attributes.spellKeywords()}\n` : "";
}

class Printer {
  readonly #syntax: ModuleSyntax;
  readonly #module: IrModule;
  /** Attribute groups by their text, numbered in order of use: functions first, then calls. */
  readonly #groups = new Map<string, number>();
  readonly #groupOfSet = new Map<AttributeSet, string>();

  constructor(syntax: ModuleSyntax, stubs: readonly Stub[], module: IrModule) {
    this.#syntax = syntax;
    this.#module = module;
    for (const fn of syntax.functions) this.#group(fn.attributes);
    for (let index = 0; index < stubs.length; index++)
      if (!stubs[index].hasInlineAttributes) this.#group(stubs[index].attributes);
  }

  render(tokens: Tokens): string {
    if (tokens.length === 0) return "";
    const present = tokens.filter(({ text }) => !isGroup(text) || this.#group(this.#syntax.groups.get(text)));
    return render(present, (word) =>
      isGroup(word) ? this.#group(this.#syntax.groups.get(word)) : this.#syntax.metadata.respell(word),
    );
  }

  groups(): string[] {
    return Array.from(this.#groups, ([text, number]) => `attributes #${number} = { ${text} }`);
  }

  /** In the order of their first use. LLVM drops the others. */
  usedTypes(): string[] {
    const { types, variables, functions } = this.#syntax;
    if (types.definitions.size === 0) return [];
    const users = functions.flatMap(({ prefix, parameters, blocks = [] }) => [
      prefix,
      ...parameters.map((parameter) => parameter.tokens),
      ...blocks.flatMap((block) => block.statements),
    ]);
    const pending = [...variables.map(({ tokens }) => tokens), ...users].flat().reverse();
    const lines = new Map<string, string>();
    for (let token = pending.pop(); token; token = pending.pop()) {
      const definition = types.definitions.get(token.text);
      if (!definition || lines.has(token.text)) continue;
      lines.set(token.text, `${token.text} = type ${render(definition)}`);
      for (const inner of definition.toReversed()) pending.push(inner);
    }
    return [...lines.values()];
  }

  variable(tokens: Tokens): string {
    return `${tokens[0].text} = ${this.render(withoutImplied(tokens.slice(2)))}`;
  }

  stub({ name, attributes, hasInlineAttributes }: Stub): string {
    const spelled = hasInlineAttributes ? attributes.spell() : this.#group(attributes);
    const rest = spelled ? `() ${spelled} {\nentry:\n  unreachable\n}\n` : "() {\nentry:\n  unreachable\n}\n";
    return `\n${commentOn(attributes)}define void @${spellName(name)}${rest}`;
  }

  function({ name, prefix, parameters, qualifiers, attributes, suffix, blocks }: FunctionSyntax): string {
    const list = parameters.map(
      (each) => this.render(each.tokens) + (each.name === undefined ? "" : ` %${spellName(each.name)}`),
    );
    const start = this.render(withoutImplied(prefix).filter(({ text }) => text !== "external" && text !== "ccc"));
    const parts = [`(${list.join(", ")})`, this.render(qualifiers), this.#group(attributes)];
    const header = [...parts, this.render(suffix), blocks ? "{" : ""].filter(Boolean).join(" ");
    const rest = blocks ? [header, ...this.#blocks(blocks), "}"].join("\n") : header;
    return `${commentOn(attributes)}${start} @${spellName(name)}${rest}`;
  }

  #blocks(blocks: readonly BlockSyntax[]): string[] {
    const predecessors = new Map<string | number, string[]>(blocks.map((block) => [block.name, []]));
    for (const { name, statements } of blocks) {
      for (const [index, { text }] of statements.at(-1)?.entries() ?? []) {
        const target = text === "label" ? statements.at(-1)?.[index + 1]?.text.slice(1) : undefined;
        if (target) predecessors.get(readName(target))?.push(`%${spellName(name)}`);
      }
    }
    return blocks.flatMap(({ name, statements }, index) => {
      const lines = statements.map((statement) => this.#statement(statement));
      const label = `${spellName(name)}:`;
      if (index === 0) return typeof name === "number" ? lines : [label, ...lines];
      const from = predecessors.get(name)!.toReversed().join(", ");
      return ["", `${`${label} `.padEnd(COMMENT_COLUMN)}; ${from ? `preds = ${from}` : "No predecessors!"}`, ...lines];
    });
  }

  #statement(statement: Tokens): string {
    const operation = operationOf(statement);
    const start = operation === statement ? "  " : `  %${spellName(readName(statement[0].text.slice(1)))} = `;
    const opcode = operation[0]?.text ?? "";
    if (opcode.startsWith("#dbg_")) return `    ${this.render(operation)}`;
    if (opcode === "switch") return start + this.#switch(operation);
    if (/^(load|store|alloca)$/.test(opcode)) return start + this.#withAlignment(operation);
    if (!/^(invoke|callbr|landingpad)$/.test(opcode)) return start + this.render(operation);
    const lines = splitBefore(operation, (index) => /^(to|cleanup|catch|filter)$/.test(operation[index].text));
    return start + lines.map((line) => this.render(line)).join("\n          ");
  }

  #switch(operation: Tokens): string {
    const open = indexOf(operation, "[");
    if (open < 0) return this.render(operation);
    const content = inside(operation, open);
    const cases = splitBefore(content, (index) => content[index - 2]?.text === "label");
    const lines = cases.map((each) => `    ${this.render(each)}\n`).join("");
    return `${this.render(operation.slice(0, open))} [\n${lines}  ${this.render(operation.slice(open + content.length + 1))}`;
  }

  #withAlignment(operation: Tokens): string {
    const type = firstType(operation, this.#syntax.types)?.type;
    if (!type || indexOf(operation, "align") >= 0) return this.render(operation);
    const parts = splitAtCommas(operation).map((part) => this.render(part));
    const place = parts.findIndex((part) => /^(!|addrspace)/.test(part));
    const align = this.#module.dataLayout.alignOf(type, operation[0].text === "alloca" ? "preferred" : "abi");
    return parts.toSpliced(place < 0 ? parts.length : place, 0, `align ${align}`).join(", ");
  }

  #group(attributes: AttributeSet = new AttributeSet()): string {
    let group = this.#groupOfSet.get(attributes);
    if (group !== undefined) return group;
    const text = attributes.spell();
    if (text && !this.#groups.has(text)) this.#groups.set(text, this.#groups.size);
    this.#groupOfSet.set(attributes, (group = text && `#${this.#groups.get(text)}`));
    return group;
  }
}

function withoutImplied(tokens: Tokens): Tokens {
  const isImplied = impliesDsoLocal(readLinkage(tokens));
  return tokens.filter(({ text }) => text !== "dso_preemptable" && !(isImplied && text === "dso_local"));
}
