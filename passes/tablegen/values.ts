// What a field of a record can hold. Values are immutable and freely shared.
import { MAX_ELEMENTS } from "./limits.ts";
import type { TdRecord } from "./record.ts";

/** A 64-bit signed integer: a number when that is exact, else a bigint. A `bit` is 0 or 1. */
export type Int = number | bigint;

/** `null` is TableGen's `?`. A `code` block is a string, and a list is an array. */
export type Value = null | Int | string | Bits | Dag | TdRecord | readonly Value[];

/** A bit of a field that is still unset, as in an instruction's encoding. */
export interface BitReference {
  readonly field: string;
  /** `undefined` if the field is one `bit`. */
  readonly index: number | undefined;
}

export type Bit = 0 | 1 | null | BitReference;

export class Bits {
  /** The least significant comes first. */
  readonly bits: readonly Bit[];

  constructor(bits: readonly Bit[]) {
    this.bits = bits;
  }
}

export class Dag {
  /** A record, or `null` for `?`. */
  readonly operator: Value;
  /** The name in `(op:$name …)`, without its `$`. */
  readonly operatorName: string | undefined;
  readonly args: readonly Value[];
  /** One for each argument, without the `$`. */
  readonly names: readonly (string | undefined)[];
  readonly parts: number;

  constructor(operator: Value, operatorName: string | undefined, args: readonly Value[], names: Dag["names"]) {
    this.operator = operator;
    this.operatorName = operatorName;
    this.args = args;
    this.names = names;
    this.parts = partsIn(args) + (operator instanceof Dag || isList(operator) ? partsIn([operator]) : 0);
    if (this.parts > MAX_ELEMENTS) throw new RangeError(`a dag has more than ${MAX_ELEMENTS} parts`);
  }
}

const SHORT_LIST = 16;
const knownParts = new WeakMap<readonly Value[], number>();

/** Counts elements at every depth. Parts can be shared, so a few steps can build a value too large to walk. */
export function partsIn(list: readonly Value[]): number {
  let parts = list.length;
  for (const element of list) {
    if (element instanceof Dag) parts += element.parts;
    else if (isList(element)) parts += partsInShared(element);
  }
  return parts;
}

function partsInShared(list: readonly Value[]): number {
  let parts = knownParts.get(list);
  if (parts === undefined && (parts = partsIn(list)) > SHORT_LIST) knownParts.set(list, parts);
  return parts;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isInt(value: Value | undefined): value is Int {
  return typeof value === "number" || typeof value === "bigint";
}

/** Wraps to 64 bits. */
export function toInt(value: bigint): Int {
  const wrapped = BigInt.asIntN(64, value);
  const small = Number(wrapped);
  return Number.isSafeInteger(small) ? small : wrapped;
}

/** The value of an int, or of bits that are all set. */
export function intOf(value: Value | undefined): Int | undefined {
  if (isInt(value)) return value;
  if (!(value instanceof Bits)) return undefined;
  const { bits } = value;
  let sum = 0;
  for (let index = bits.length - 1; index >= 0; index--) {
    const bit = bits[index];
    if (typeof bit !== "number") return undefined;
    sum = sum * 2 + bit;
  }
  return Number.isSafeInteger(sum) ? sum : toInt(BigInt(`0b${(bits as number[]).toReversed().join("")}`));
}

/** As llvm-tblgen prints it. */
export function formatValue(value: Value): string {
  if (value === null) return "?";
  if (typeof value === "string") return `"${value}"`;
  if (isInt(value)) return String(value);
  if (isList(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (value instanceof Bits) return `{ ${value.bits.map(formatBit).reverse().join(", ")} }`;
  if (!(value instanceof Dag)) return value.name;
  const named = (part: Value, name: string | undefined): string =>
    formatValue(part) + (name === undefined ? "" : `:$${name}`);
  const args = value.args.map((arg, index) => named(arg, value.names[index])).join(", ");
  return `(${named(value.operator, value.operatorName)}${args && ` ${args}`})`;
}

function formatBit(bit: Bit): string {
  if (bit === null || typeof bit === "number") return formatValue(bit);
  return bit.index === undefined ? bit.field : `${bit.field}{${bit.index}}`;
}
