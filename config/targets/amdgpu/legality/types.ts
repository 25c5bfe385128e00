// The types that fit registers, which are 32 bits wide and come in tuples.
import {
  type Subtarget,
  s16,
  s32,
  s64,
  s128,
  scalar,
  type Type,
  vector,
  withCount,
  withElementBits,
} from "mirlit/target";

export const Space = {
  Flat: 0,
  Global: 1,
  Region: 2,
  Local: 3,
  Constant: 4,
  Private: 5,
  Constant32: 6,
  Buffer: 7,
} as const;

export const [v2s16, v4s16, v2s32] = [vector(2, s16), vector(4, s16), vector(2, s32)];
export const WIDEST = scalar(1024);

/** How many registers a tuple may have. */
const TUPLES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

const vectorsOf = (element: Type, counts: readonly number[]): Type[] => counts.map((count) => vector(count, element));
export const TUPLE_VECTORS = [...vectorsOf(s32, TUPLES.slice(1)), ...vectorsOf(s64, [2, 3, 4, 5, 6, 7, 8, 16])];
export const CLASS_VECTORS = [
  ...vectorsOf(s16, [2, 4, 6, 8, 10, 12, 16]),
  ...TUPLE_VECTORS,
  ...vectorsOf(s128, [2, 4]),
];
const CLASS_TYPES = new Set([...[1, 2, 3, 4, 5, 6, 7, 8, 16, 32].map((words) => scalar(32 * words)), ...CLASS_VECTORS]);

export const hasTuple = ({ bits }: Type): boolean => bits === 16 || TUPLES.includes(bits / 32);

/** The same elements, up to the next size that a tuple has. */
export function nextTuple(type: Type): Type {
  const words = TUPLES.find((count) => 32 * count >= type.bits && (32 * count) % type.element.bits === 0);
  return withCount(type, (32 * (words ?? 32)) / type.element.bits);
}

/** Whole registers, with no element that straddles them unevenly. */
export function fillsRegisters(type: Type, subtarget: Subtarget): boolean {
  if (type.bits === 16) return type.kind !== "vector" && subtarget.has("real-true16");
  const hasFittingElements = type.kind !== "vector" || [16, 32, 64, 128, 256].includes(type.element.bits);
  return type.bits % 32 === 0 && type.bits <= WIDEST.bits && hasFittingElements;
}

/** Some register class lists the type, with pointers counted as integers. */
export function hasClass(type: Type, subtarget: Subtarget): boolean {
  return CLASS_TYPES.has(withElementBits(type, type.element.bits)) || (type === s16 && subtarget.has("real-true16"));
}

/** The same bits, as one scalar or as a vector of words. */
export const asWords = ({ bits }: Type): Type => (bits <= 32 ? scalar(bits) : vector(Math.floor(bits / 32), s32));
