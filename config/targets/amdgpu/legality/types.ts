// The types that fit registers, which are 32 bits wide and come in tuples.
import {
  type Condition,
  pointer,
  type RuleList,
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

export const [flat, global, constant] = [Space.Flat, Space.Global, Space.Constant].map((space) => pointer(space, 64));
export const [region, local, scratch] = [Space.Region, Space.Local, Space.Private].map((space) => pointer(space, 32));

export const [v2s16, v4s16, v2s32] = [vector(2, s16), vector(4, s16), vector(2, s32)];
export const WIDEST = scalar(1024);

/** How many registers a tuple may have. */
const TUPLES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

const vectorsOf = (element: Type, counts: readonly number[]): Type[] => counts.map((count) => vector(count, element));
export const WORD_VECTORS = vectorsOf(s32, TUPLES.slice(1));
export const DOUBLE_WORD_VECTORS = vectorsOf(s64, [2, 3, 4, 5, 6, 7, 8, 16]);
export const CLASS_VECTORS = [
  ...vectorsOf(s16, [2, 4, 6, 8, 10, 12, 16]),
  ...WORD_VECTORS,
  ...DOUBLE_WORD_VECTORS,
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

/** Some register class lists the type, or its like in integers. */
export function hasClass(type: Type, subtarget: Subtarget): boolean {
  return CLASS_TYPES.has(withElementBits(type, type.element.bits)) || (type === s16 && subtarget.has("real-true16"));
}

export function holds(index: number, test: (type: Type) => boolean): Condition {
  return ({ types }) => test(types[index]);
}

export const isPointer = (index: number): Condition => holds(index, ({ kind }) => kind === "pointer");

/** The same bits, as one scalar or as a vector of words. */
export const asWords = ({ bits }: Type): Type => (bits <= 32 ? scalar(bits) : vector(Math.floor(bits / 32), s32));

/** Adds a lane to an odd number of small ones that end within a register. */
export function evenOut(list: RuleList, index: number): RuleList {
  const isOdd = ({ kind, count, element, bits }: Type): boolean =>
    kind === "vector" && count % 2 === 1 && element.bits > 1 && element.bits < 32 && bits % 32 !== 0;
  return list.moreElementsIf(holds(index, isOdd), index, (type) => withCount(type, type.count + 1));
}

/** Into full pairs of 16-bit lanes, for packed instructions. */
export function inPairs(list: RuleList): RuleList {
  return list.alignElementsTo(0, v2s16).maxElements(0, v2s16);
}

/** The narrowest type with arithmetic. */
export const narrowest = (subtarget: Subtarget): Type => (subtarget.has("16-bit-insts") ? s16 : s32);
