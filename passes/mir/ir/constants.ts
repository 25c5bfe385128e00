import { FLOAT_LAYOUTS, type FloatFormat } from "../floats.ts";
import { MAX_INTEGER_BITS } from "../limits.ts";
import { isFloatFormat, readFloat } from "./float-text.ts";
import type { IrModule } from "./module.ts";
import { readName } from "./names.ts";
import { readRoundedFloat, spellRoundedFloat } from "./rounded-float-text.ts";
import { type Fail, inside, render, skip, splitAtCommas, type Tokens } from "./tokens.ts";

/** With its type: `i32 -1`, `i1 true`. */
export function spellInteger(bits: number, value: bigint): string {
  return `i${bits} ${bits === 1 ? BigInt.asUintN(1, value) === 1n : BigInt.asIntN(bits, value)}`;
}

/** A vector from its elements, each with its type. LLVM shortens one whose elements are all the same. */
function spellVector(elements: readonly string[], hasSplats: boolean): string {
  const [type, value] = /^(ptr addrspace\(\d+\)|\S+) (.*)$/.exec(elements[0])?.slice(1) ?? [];
  const prefix = `<${elements.length} x ${type}>`;
  if (elements.every((element) => element === elements[0])) {
    if (/^(0|false|null|0\.0+e\+00|0x[HRKLM]0+)$/.test(value)) return `${prefix} zeroinitializer`;
    if (value === "undef" || value === "poison") return `${prefix} ${value}`;
    if (hasSplats && !type.startsWith("ptr")) return `${prefix} splat (${elements[0]})`;
  }
  return `${prefix} <${elements.join(", ")}>`;
}

/** Constants of any type, and expressions, whose operands are not checked. */
const UNCHECKED =
  /^(undef|poison|zeroinitializer|add|sub|xor|trunc|bitcast|inttoptr|ptrtoint|addrspacecast|getelementptr|(extract|insert)element|shufflevector|blockaddress|dso_local_equivalent|no_cfi|ptrauth|c".*)$/;

function patternOf(format: FloatFormat, literal: string): bigint | undefined {
  const pattern = readFloat(format, literal);
  if (typeof pattern === "bigint") return pattern;
  const rounded = readRoundedFloat(format, literal);
  // An inexact decimal is a slip, unless a later release prints the value so.
  const isSlip = rounded !== undefined && /^-?\d/.test(literal) && spellRoundedFloat(format, rounded) !== literal;
  return isSlip ? undefined : rounded;
}

/** Refuses a value that does not suit the type before it. */
export function checkConstant(ir: IrModule, tokens: Tokens, fail: Fail): void {
  const { type, end } = ir.types.read(tokens) ?? fail("expected type", tokens);
  const value = tokens.slice(end);
  const word = value[0]?.text ?? fail("expected value token", tokens);
  if (UNCHECKED.test(word)) return;
  const demand = (holds: boolean): boolean =>
    holds || fail(`invalid constant of type '${render(tokens.slice(0, end))}'`, value);
  const format = tokens[0].text;
  const isSplat = word === "splat" && type.kind === "vector";
  // A sign or a NaN's payload makes several tokens of a float.
  if (isFloatFormat(format)) return void demand(patternOf(format, render(value)) !== undefined);
  demand(skip(value, Number(isSplat)) === value.length);
  if (type.kind === "integer")
    demand(/^(-?\d+|[us]0x\w+)$/.test(word) || (type.bits === 1 && /^(true|false)$/.test(word)));
  else if (type.kind === "pointer")
    demand(word === "null" || (word[0] === "@" && ir.globals.has(readName(word.slice(1)))));
  else if ("element" in type) {
    const elements = splitAtCommas(inside(value, Number(isSplat)));
    demand(isSplat || (word === format && elements.length === type.count) || format[0] === "%");
    const expected = JSON.stringify(type.element);
    for (const element of elements) {
      demand(JSON.stringify(ir.types.typeOf(element)) === expected);
      checkConstant(ir, element, fail);
    }
  } else demand(word === "{" || word === "<");
}

/** A constant with its type, as LLVM prints it. */
export function respellConstant(tokens: Tokens, hasSplats: boolean): string {
  const value = skip(tokens, 0);
  if (tokens[0]?.text === "<" && tokens[2]?.text === "x" && tokens[value]?.text === "<") {
    const elements = splitAtCommas(inside(tokens, value)).map((element) => respellConstant(element, hasSplats));
    if (elements.length > 0 && elements[0].includes(" ")) return spellVector(elements, hasSplats);
  }
  const text = render(tokens);
  const [, bits, digits] = /^i([1-9]\d*) (-?\d+)$/.exec(text) ?? [];
  return Number(bits) <= MAX_INTEGER_BITS ? spellInteger(Number(bits), BigInt(digits)) : text;
}

export interface ConstantElement {
  readonly width: number;
  /** Unsigned. Absent for `undef` and `poison`. */
  readonly value?: bigint;
}

function elementOf(spelling: string): ConstantElement | undefined {
  const [type, literal = ""] = spelling.split(" ");
  const width = isFloatFormat(type) ? FLOAT_LAYOUTS[type].bits : Number(/^i(\d+)$/.exec(type)?.[1]);
  if (width % 8 !== 0) return undefined;
  if (literal === "undef" || literal === "poison") return { width };
  if (literal === "zeroinitializer") return { width, value: 0n };
  if (!isFloatFormat(type))
    return /^-?\d+$/.test(literal) ? { width, value: BigInt.asUintN(width, BigInt(literal)) } : undefined;
  const value = patternOf(type, literal);
  return value === undefined ? undefined : { width, value };
}

/** The lanes of a constant as LLVM prints it, if they are numbers of whole bytes. A scalar has one. */
export function constantElements(text: string): ConstantElement[] | undefined {
  const [, count, type, splat, list, word] = /^<(\d{1,5}) x (\w+)> (?:splat \((.*)\)|<(.*)>|(\w+))$/.exec(text) ?? [];
  const spellings = count
    ? (list?.split(", ") ?? Array<string>(Number(count)).fill(splat ?? `${type} ${word}`))
    : [text];
  const elements = spellings.map(elementOf);
  return elements.every((element) => element !== undefined) ? elements : undefined;
}
