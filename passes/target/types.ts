// Low-level types. They are interned, so `===` compares them and they serve as map keys.
import { memoized } from "../../support/memoized.ts";

/** What a scalar's bits stand for. `sN` does not say, and is `any`. `doubleDouble` is PowerPC's pair of doubles. */
export type NumberKind = "any" | "integer" | "float" | "bfloat" | "doubleDouble";

export interface Type {
  readonly kind: "scalar" | "pointer" | "vector";
  /** Of a scalar or a vector's elements. For pointers, `any`. */
  readonly numberKind: NumberKind;
  /** The same shape with no kind: `<4 x s32>` for `<4 x f32>`. For an untyped type, the type itself. */
  readonly untyped: Type;
  /** As MIR spells it: `s32`, `f32`, `p0`, `<4 x s32>`, `<vscale x 2 x s64>`. */
  readonly name: string;
  /** Small and unique within a run. */
  readonly id: number;
  /** The whole size; for a scalable vector, the size when vscale is 1. */
  readonly bits: number;
  /** A vector's element. For a scalar or a pointer, the type itself. */
  readonly element: Type;
  /** 1 for a scalar or a pointer; for a scalable vector, the count when vscale is 1. */
  readonly count: number;
  readonly scalable: boolean;
  /** 0 unless the element is a pointer. */
  readonly addressSpace: number;
}

const PREFIXES = { any: "s", integer: "i", float: "f", bfloat: "bf", doubleDouble: "ppcf" };
const KINDS = new Map(Object.entries(PREFIXES).map(([kind, prefix]) => [prefix, kind as NumberKind]));
const WIDTHS: Partial<Record<NumberKind, readonly number[]>> = {
  float: [16, 32, 64, 80, 128],
  bfloat: [16],
  doubleDouble: [128],
};

/** Whether a number of this kind can be so wide. */
export function hasWidth(numberKind: NumberKind, bits: number): boolean {
  return WIDTHS[numberKind]?.includes(bits) ?? true;
}

let nextId = 0;

/** Every type gets the same fields in the same order, which keeps reading them fast. */
function create(kind: Type["kind"], name: string, bits: number, details: Partial<Type>): Type {
  const { numberKind = "any", element, count = 1, scalable = false, addressSpace = 0 } = details;
  const untyped = numberKind === "any" ? undefined : vector(count, scalar(bits / count), scalable);
  const type = { kind, numberKind, untyped, name, id: nextId++, bits, element, count, scalable, addressSpace };
  type.element ??= type as Type;
  type.untyped ??= type as Type;
  return type as Type;
}

const scalars = memoized((numberKind: NumberKind) =>
  memoized((bits: number) => create("scalar", PREFIXES[numberKind] + bits, bits, { numberKind })),
);

export function typedScalar(numberKind: NumberKind, bits: number): Type {
  return scalars(numberKind)(bits);
}

/** `scalar(0)` is the token type. */
export const scalar: (bits: number) => Type = scalars("any");

const pointers = memoized((addressSpace: number) =>
  memoized((bits: number) => create("pointer", `p${addressSpace}`, bits, { addressSpace })),
);

export function pointer(addressSpace: number, bits: number): Type {
  return pointers(addressSpace)(bits);
}

/** By element, then by count. The count of a scalable vector is complemented. */
const vectors = memoized((element: Type) =>
  memoized((key: number) => {
    const [count, scalable] = key < 0 ? [~key, true] : [key, false];
    const name = `<${scalable ? "vscale x " : ""}${count} x ${element.name}>`;
    return create("vector", name, count * element.bits, { ...element, element, count, scalable });
  }),
);

/** A fixed vector of one element does not exist: it is the element. */
export function vector(count: number, element: Type, scalable: boolean = false): Type {
  return count === 1 && !scalable ? element : vectors(element)(scalable ? ~count : count);
}

export function scalableVector(count: number, element: Type): Type {
  return vector(count, element, true);
}

/** The same shape, of another element. */
export function withElement(type: Type, element: Type): Type {
  return vector(type.count, element, type.scalable);
}

/** It keeps the kind of number, but a float becomes an integer if no float is that wide. */
export function withElementBits(type: Type, bits: number): Type {
  const { numberKind, element } = type;
  const keepsKind = numberKind === "any" || numberKind === "integer" || bits === element.bits;
  return withElement(type, typedScalar(keepsKind ? numberKind : hasWidth("float", bits) ? "float" : "integer", bits));
}

/** The same shape, of another kind of number. Pointers have none, and stay. */
export function withKind(type: Type, numberKind: NumberKind): Type {
  const { kind, bits } = type.element;
  return kind === "pointer" ? type : withElement(type, typedScalar(numberKind, bits));
}

export function withCount(type: Type, count: number): Type {
  return vector(count, type.element, type.scalable);
}

/** The kind and the width that a scalar's name gives, whether or not there is such a type. */
export function splitScalarName(name: string): [NumberKind, number] | undefined {
  const [, prefix, bits] = /^([a-z]+)(\d+)$/.exec(name) ?? [];
  const numberKind = KINDS.get(prefix);
  return numberKind && [numberKind, Number(bits)];
}

/** A scalar or a vector of scalars, by its name in MIR: `s32`, `bf16`, `<2 x i64>`. */
export const typeNamed: (name: string) => Type | undefined = memoized((name) => {
  const [, scalable, count = "1", element = name] = /^<(vscale x )?(\d+) x (\w+)>$/.exec(name) ?? [];
  const parts = splitScalarName(element);
  return parts && hasWidth(...parts) ? vector(Number(count), typedScalar(...parts), scalable !== undefined) : undefined;
});

/** LLVM's `==` on types: `s32` agrees with `i32` and with `f32`, but those two differ. It is not transitive. */
export function typesAgree<T extends { readonly untyped: T }>(a: T | undefined, b: T | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && (a.untyped === b || a === b.untyped));
}

/** `s32` for `i32`. A name that `typeNamed` does not know, such as a pointer's, stays as it is. */
export function untypedName(name: string): string {
  return typeNamed(name)?.untyped.name ?? name;
}

export function sizeInBytes(type: Type): number {
  return Math.ceil(type.bits / 8);
}

export const s1: Type = scalar(1);
export const s8: Type = scalar(8);
export const s16: Type = scalar(16);
export const s32: Type = scalar(32);
export const s64: Type = scalar(64);
export const s128: Type = scalar(128);
export const bf16: Type = typedScalar("bfloat", 16);
