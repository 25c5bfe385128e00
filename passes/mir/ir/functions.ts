// An IR function, taken apart as far as machine code refers to it and as printing it needs.
import { AttributeSet } from "./attributes.ts";
import type { IrLocal } from "./module.ts";
import { readName } from "./names.ts";
import { OPCODES } from "./shapes.ts";
import { after, type Fail, indexOf, inside, skip, splitAtCommas, splitBefore, type Tokens } from "./tokens.ts";
import type { TypeReader } from "./types.ts";

export interface BlockSyntax {
  readonly name: string | number;
  readonly statements: Tokens[];
}

export interface FunctionSyntax {
  readonly name: string | number;
  /** From `define` or `declare` to the return type. */
  readonly prefix: Tokens;
  /** Without their names. A parameter of a declaration, and `...`, have none. */
  readonly parameters: readonly { readonly tokens: Tokens; readonly name?: string | number }[];
  /** `unnamed_addr` and `addrspace`, which print before the attributes. */
  readonly qualifiers: Tokens;
  readonly attributes: AttributeSet;
  /** `section`, `align`, `personality`, `!dbg` and the like. */
  readonly suffix: Tokens;
  /** Absent for a declaration. */
  readonly blocks: readonly BlockSyntax[] | undefined;
}

const SUFFIX_START = /^(section|partition|comdat|gc|prefix|prologue|personality|!.*)$/;

export function readFunction(
  tokens: Tokens,
  { groups, types }: { readonly groups: ReadonlyMap<string, AttributeSet>; readonly types: TypeReader },
  fail: Fail,
): FunctionSyntax | undefined {
  const nameIndex = tokens.findIndex((token) => token.text.startsWith("@"));
  const isDefinition = tokens[0].text === "define";
  if (tokens[nameIndex + 1]?.text !== "(" || (isDefinition && tokens.at(-1)?.text !== "}")) return undefined;
  const bodyIndex = isDefinition ? tokens.findLastIndex((token) => token.text === "{" && token.depth === 0) : undefined;
  const rest = tokens.slice(skip(tokens, nameIndex + 1), bodyIndex);

  let index = Number(rest[0]?.text.endsWith("unnamed_addr") ?? false);
  if (rest[index]?.text === "addrspace") index = skip(rest, index + 1);
  const qualifiers = rest.slice(0, index);
  const attributes = new AttributeSet();
  const alignment = [];
  while (index < rest.length && !SUFFIX_START.test(rest[index].text)) {
    if (rest[index].text === "align") alignment.push(...rest.slice(index, (index += 2)));
    else index = attributes.read(rest, index, groups, fail);
  }

  let nextNumber = 0;
  const numbered = (name: string | number = nextNumber): string | number => {
    if (typeof name === "number") nextNumber = name + 1;
    return name;
  };
  const parameters = splitAtCommas(inside(tokens, nameIndex + 1)).map((parameter) => {
    const last = parameter.at(-1)?.text ?? "...";
    const isNamed = last.startsWith("%") && parameter.length > (types.read(parameter)?.end ?? 1);
    const name = isDefinition && last !== "..." ? numbered(isNamed ? readName(last.slice(1)) : undefined) : undefined;
    return { tokens: isNamed ? parameter.slice(0, -1) : parameter, name };
  });
  return {
    name: readName(tokens[nameIndex].text.slice(1)),
    prefix: tokens.slice(0, nameIndex),
    parameters,
    qualifiers,
    attributes,
    suffix: [...alignment, ...rest.slice(index)],
    blocks: bodyIndex === undefined ? undefined : readBlocks(inside(tokens, bodyIndex), numbered, fail),
  };
}

const TERMINATOR = /^(ret|br|switch|indirectbr|invoke|callbr|resume|unreachable)$/;

function readBlocks(body: Tokens, numbered: (name?: string | number) => string | number, fail: Fail): BlockSyntax[] {
  const statements = splitBefore(body, (index) => {
    const [previous, next] = [body[index - 1].text, body[index + 1]?.text];
    if (previous === ":" || next === ":" || (next === "=" && body[index].text.startsWith("%"))) return true;
    return body[index].gap === "line" && !/^[,=]$/.test(previous) && OPCODES.has(body[index].text);
  });
  const blocks: BlockSyntax[] = [];
  let isOpen = false;
  for (const statement of statements) {
    const isLabel = statement[1]?.text === ":";
    if (isLabel || !isOpen) {
      blocks.push({ name: numbered(isLabel ? readName(statement[0].text) : undefined), statements: [] });
    }
    isOpen = !TERMINATOR.test(operationOf(statement)[0]?.text);
    if (isLabel) continue;
    if (!OPCODES.has(operationOf(statement)[0]?.text)) fail("expected instruction opcode", statement);
    if (statement.at(-1)?.text === ",") fail("expected an operand after ','", statement.slice(-1));
    const colon = indexOf(statement, ":");
    if (colon >= 0) fail("expected instruction opcode", statement.slice(colon));
    if (statement[1]?.text === "=") numbered(readName(statement[0].text.slice(1)));
    blocks.at(-1)!.statements.push(statement);
  }
  return blocks;
}

/** A statement without its `%name =`. */
export function operationOf(statement: Tokens): Tokens {
  return statement[1]?.text === "=" ? statement.slice(2) : statement;
}

/** The first type among `tokens`, passing over keywords. */
export function firstType(tokens: Tokens, types: TypeReader): ReturnType<TypeReader["read"]> {
  for (let index = 0; index < tokens.length; index = skip(tokens, index)) {
    const found = types.read(tokens, index);
    if (found) return found;
  }
  return undefined;
}

export function valuesOf({ parameters, blocks }: FunctionSyntax, types: TypeReader): Map<string | number, IrLocal> {
  const values = new Map<string | number, IrLocal>();
  const spaceOf = (tokens: Tokens = []): number | undefined => {
    const type = firstType(tokens, types)?.type;
    return type?.kind === "pointer" ? type.addressSpace : undefined;
  };
  for (const { tokens, name } of parameters) {
    if (name !== undefined) values.set(name, { name, addressSpace: spaceOf(tokens) });
  }
  for (const statement of blocks?.flatMap((block) => block.statements) ?? []) {
    if (statement[1]?.text !== "=") continue;
    const name = readName(statement[0].text.slice(1));
    const operation = operationOf(statement);
    const opcode = operation[0]?.text;
    const parts = splitAtCommas(operation);
    let addressSpace: number | undefined;
    if (opcode === "alloca") addressSpace = Number(after(parts.slice(1).flat(), "addrspace", 2)) || 0;
    else if (opcode === "getelementptr" || opcode === "select") addressSpace = spaceOf(parts[1]);
    else if (/^(va_arg|atomicrmw)$/.test(opcode)) addressSpace = spaceOf(parts[1]);
    else if (opcode?.startsWith("extract")) addressSpace = Number(after(inside(operation, 1), "addrspace", 2)) || 0;
    else addressSpace = spaceOf(/cast|toptr/.test(opcode) ? operation.slice(indexOf(operation, "to")) : operation);
    values.set(name, { name, addressSpace, isAlloca: opcode === "alloca" });
  }
  for (const { statements } of blocks ?? []) {
    for (const statement of statements) noteAccess(operationOf(statement), values, types);
  }
  return values;
}

function noteAccess(operation: Tokens, values: Map<string | number, IrLocal>, types: TypeReader): void {
  if (operation[0]?.text !== "load" && operation[0]?.text !== "store") return;
  const [moved, address = []] = splitAtCommas(operation);
  const pointer = address.findLast(({ text }) => text.startsWith("%"));
  const local = pointer && values.get(readName(pointer.text.slice(1)));
  if (local) values.set(local.name, { ...local, accessedType: firstType(moved, types)?.type });
}
