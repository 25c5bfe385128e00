// Low-level types. They are interned, so `===` compares them and they serve as map keys.

export interface Type {
  readonly kind: "scalar" | "pointer" | "vector";
  /** As MIR spells it: `s32`, `p0`, `<4 x s32>`, `<vscale x 2 x s64>`. */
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

let nextId = 0;
const scalars = new Map<number, Type>();
const pointers = new Map<string, Type>();
const named = new Map<string, Type>();
const vectors = new Map<Type, Map<number, Type>>();

function create(kind: Type["kind"], name: string, bits: number, addressSpace: number, shape?: Partial<Type>): Type {
  const type = {
    kind,
    name,
    id: nextId++,
    bits,
    element: shape?.element,
    count: shape?.count ?? 1,
    scalable: shape?.scalable ?? false,
    addressSpace,
  };
  type.element ??= type as Type;
  return type as Type;
}

function remember<Key>(table: Map<Key, Type>, key: Key, type: Type): Type {
  table.set(key, type);
  return type;
}

/** `scalar(0)` is the token type. */
export function scalar(bits: number): Type {
  return scalars.get(bits) ?? remember(scalars, bits, create("scalar", `s${bits}`, bits, 0));
}

export function pointer(addressSpace: number, bits: number): Type {
  const key = `${addressSpace}:${bits}`;
  return pointers.get(key) ?? remember(pointers, key, create("pointer", `p${addressSpace}`, bits, addressSpace));
}

/** A fixed vector of one element does not exist: it is the element. */
export function vector(count: number, element: Type, scalable: boolean = false): Type {
  if (count === 1 && !scalable) return element;
  let byCount = vectors.get(element);
  if (!byCount) vectors.set(element, (byCount = new Map()));
  const key = scalable ? -count - 1 : count;
  const known = byCount.get(key);
  if (known) return known;
  const name = `<${scalable ? "vscale x " : ""}${count} x ${element.name}>`;
  const shape = { element, count, scalable };
  return remember(byCount, key, create("vector", name, count * element.bits, element.addressSpace, shape));
}

export function scalableVector(count: number, element: Type): Type {
  return vector(count, element, true);
}

/** The same shape, of another element. */
export function withElement(type: Type, element: Type): Type {
  return vector(type.count, element, type.scalable);
}

export function withElementBits(type: Type, bits: number): Type {
  return withElement(type, scalar(bits));
}

export function withCount(type: Type, count: number): Type {
  return vector(count, type.element, type.scalable);
}

/** A scalar or a vector of scalars, by its name in MIR. */
export function typeNamed(name: string): Type | undefined {
  const known = named.get(name);
  if (known) return known;
  const [, scalable, count = "1", bits] = /^(?:<(vscale x )?(\d+) x )?s(\d+)>?$/.exec(name) ?? [];
  return bits === undefined
    ? undefined
    : remember(named, name, vector(Number(count), scalar(Number(bits)), scalable !== undefined));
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
