// TableGen's types, and the conversions among them. Equal types are one object, except for those of defs.
import { memoized } from "../../support/memoized.ts";
import { unreachable } from "../../support/unreachable.ts";
import type { Body } from "./body.ts";
import { MAX_BITS_IN_LIST } from "./limits.ts";
import { TdRecord } from "./record.ts";
import { type Bit, Bits, Dag, type Int, intOf, isInt, isList, partsIn, type Value } from "./values.ts";

export type Type =
  /** `any` is the type of `?`, and of the elements of `[]`. */
  | { readonly kind: "any" | "bit" | "int" | "string" | "dag" }
  | { readonly kind: "bits"; readonly width: number; readonly unset: Bits }
  | { readonly kind: "list"; readonly element: Type }
  | RecordType;

export interface RecordType {
  readonly kind: "record";
  /** The classes that the record has, or the bodies of one def. */
  readonly bodies: readonly Body[];
}

export const ANY: Type = { kind: "any" };
export const BIT: Type = { kind: "bit" };
export const INT: Type = { kind: "int" };
export const STRING: Type = { kind: "string" };
export const DAG: Type = { kind: "dag" };
export const ANY_RECORD: Type = { kind: "record", bodies: [] };
const listTypes = new WeakMap<Type, Type>();

export const bitsType = memoized(
  (width: number): Type => ({ kind: "bits", width, unset: new Bits(Array.from({ length: width }, () => null)) }),
);

export function listType(element: Type): Type {
  let type = listTypes.get(element);
  if (!type) listTypes.set(element, (type = { kind: "list", element }));
  return type;
}

export function elementType(type: Type): Type {
  return type.kind === "list" ? type.element : ANY;
}

export function formatType(type: Type): string {
  if (type.kind === "bits") return `bits<${type.width}>`;
  if (type.kind === "list") return `list<${formatType(type.element)}>`;
  if (type.kind !== "record") return type.kind === "any" ? "?" : type.kind;
  const names = type.bodies.flatMap((body) => body.className ?? body.parents.map(({ target }) => target.className));
  return names.length === 1 ? String(names[0]) : `{${names.join(", ")}}`;
}

function hasClass(type: RecordType, className: string): boolean {
  for (const body of type.bodies) if (body.isA(className)) return true;
  return false;
}

/** Whether every value of `from` is, unchanged, a value of `to`. */
export function isSubtype(from: Type, to: Type): boolean {
  if (from === to) return true;
  if (from.kind === "list" && to.kind === "list") return isSubtype(from.element, to.element);
  if (from.kind !== "record" || to.kind !== "record") return false;
  return to.bodies.every(({ className }) => className !== undefined && hasClass(from, className));
}

/** Whether some value of `from` converts to `to`. Whether a record has a class is left to `convert`. */
export function mayConvert(from: Type, to: Type): boolean {
  if (from === to || from === ANY || to === ANY) return true;
  if (from.kind === "list" && to.kind === "list") return mayConvert(from.element, to.element);
  if (from.kind === "record") return to.kind === "record";
  const [fromWidth, toWidth] = [widthOf(from), widthOf(to)];
  return fromWidth !== undefined && toWidth !== undefined && (from === INT || to === INT || fromWidth === toWidth);
}

function widthOf(type: Type): number | undefined {
  if (type.kind === "bits") return type.width;
  return type === BIT ? 1 : type === INT ? 64 : undefined;
}

export function isNumeric(type: Type): boolean {
  return type.kind === "list" ? isNumeric(type.element) : widthOf(type) !== undefined;
}

/** The type of a choice between the two, or `undefined` if they have none in common. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a === b || b === ANY) return a;
  if (a.kind === "list" && b.kind === "list") {
    const element = commonType(a.element, b.element);
    return element && listType(element);
  }
  if (a.kind !== "record" || b.kind !== "record") return mayConvert(a, b) ? b : undefined;
  if (isSubtype(b, a)) return a;
  const bodies: Body[] = [];
  const keepShared = (body: Body): void => {
    if (body.className === undefined || !hasClass(b, body.className)) {
      for (const { target } of body.parents) keepShared(target);
    } else if (!bodies.includes(body)) bodies.push(body);
  };
  a.bodies.forEach(keepShared);
  return bodies.length === 1 ? bodies[0].type : { kind: "record", bodies };
}

/** `undefined` if the value does not fit the type. */
export function convert(value: Value, type: Type): Value | undefined {
  if (value === null) return null;
  switch (type.kind) {
    case "any":
      return value;
    case "string":
      return typeof value === "string" ? value : undefined;
    case "dag":
      return value instanceof Dag ? value : undefined;
    case "int":
      return intOf(value);
    case "bit":
      if (!(value instanceof Bits)) return value === 0 || value === 1 ? value : undefined;
      // A reference to an unset field's bit cannot be a number, so it stays a `Bits`.
      return value.bits.length === 1 ? (intOf(value) ?? (value.bits[0] && value)) : undefined;
    case "bits":
      if (value instanceof Bits) return value.bits.length === type.width ? value : undefined;
      return isInt(value) && fits(value, type.width) ? bitsOf(value, type.width) : undefined;
    case "list":
      return isList(value) ? convertElements(value, type.element) : undefined;
    case "record":
      if (!(value instanceof TdRecord)) return undefined;
      for (const { className } of type.bodies) if (className !== undefined && !value.isA(className)) return undefined;
      return value;
    default:
      return unreachable(type);
  }
}

function convertElements(list: readonly Value[], type: Type): readonly Value[] | undefined {
  let leaf = type;
  while (leaf.kind === "list") leaf = leaf.element;
  if (leaf.kind === "bits" && partsIn(list) * leaf.width > MAX_BITS_IN_LIST) throw new RangeError("too many bits");
  let copy: Value[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const element = convert(list[index], type);
    if (element === undefined) return undefined;
    if (element !== list[index]) (copy ??= [...list])[index] = element;
  }
  return copy ?? list;
}

function fits(value: Int, width: number): boolean {
  return width >= 64 || (value < 2 ** width && value >= -(2 ** (width - 1)));
}

const SHARED_VALUES = 256;
const SHARED_WIDTH = 64;
/** By width and value. Encodings are full of small constants. */
const sharedBits: Bits[][] = Array.from({ length: SHARED_WIDTH + 1 }, () => []);

/** Bits past the 64th are zero. */
export function bitsOf(value: Int, width: number): Bits {
  const isShared = typeof value === "number" && value >= 0 && value < SHARED_VALUES && width <= SHARED_WIDTH;
  return isShared ? (sharedBits[width][value] ??= newBits(value, width)) : newBits(value, width);
}

function newBits(value: Int, width: number): Bits {
  const small = typeof value === "number" && width <= 32;
  const low = small ? value : Number(BigInt.asIntN(32, BigInt(value)));
  const high = small ? 0 : Number(BigInt(value) >> 32n);
  const bits: Bit[] = [];
  for (let index = 0; index < width; index++) bits.push(index < 64 && ((index < 32 ? low : high) >> index) & 1 ? 1 : 0);
  return new Bits(bits);
}
