// How AMDGPU's table brings other types to whole registers. The order of the steps shapes the output.
import {
  alignTo,
  type Condition,
  fit,
  isPowerOfTwo,
  powerOfTwoCeiling,
  type Strategy,
  type Subtarget,
  s16,
  s32,
  s64,
  scalar,
  scalarNarrowerThan,
  type Type,
  typeIs,
  vector,
  withCount,
} from "mirlit/target";
import { asWords, fillsRegisters, hasTuple, nextTuple, v2s16, WIDEST } from "./types.ts";

const { at, where } = fit;
const [v16s32, v32s32] = [vector(16, s32), vector(32, s32)];

export function holds(index: number, test: (type: Type) => boolean): Condition {
  return ({ types }) => test(types[index]);
}

/** Most instructions have no vector form. */
export const lanes = fit.scalarize();
/** For the packed instructions on 16-bit lanes. */
export const pairs = fit.packed(v2s16);
export const wholeWords: Strategy = (list) => list.widenScalarToNextMultipleOf(0, 32);
/** A conversion from a half gives no more than a word. */
export const wordFromHalf = where(typeIs(0, s64), where(typeIs(1, s16), fit.atMost(s32)));
/** A 16-bit shift takes a 16-bit amount. */
export const halfAmount = [where(scalarNarrowerThan(0, 17), fit.atLeast(s16)), where(typeIs(0, s16), fit.atMost(s16))];

const endsInOddLane = ({ kind, count, element, bits }: Type): boolean =>
  kind === "vector" && count % 2 === 1 && element.bits > 1 && element.bits < 32 && bits % 32 !== 0;
/** Adds a lane to an odd number of small ones that end within a register. */
const evenCount: Strategy = (list, index) =>
  list.moreElementsIf(holds(index, endsInOddLane), index, (type) => withCount(type, type.count + 1));

/** Pads a vector of whole registers to the next size that a tuple has. */
function tuple(subtarget: Subtarget): Strategy {
  const lacksTuple = (type: Type): boolean => fillsRegisters(type, subtarget) && !hasTuple(type);
  return (list, index) => list.moreElementsIf(holds(index, lacksTuple), index, nextTuple);
}

/** As few parts of at most 64 bits as will do, of about one size. */
const shareOf64Bits = (type: Type): Type => withCount(type, Math.floor((type.count + 1) / Math.ceil(type.bits / 64)));
export const doubleWords: Strategy = [
  [fit.scalars(s32, s64), evenCount],
  (list) => list.fewerElementsIf(({ types: [{ bits, element }] }) => bits > 64 && element.bits < 64, 0, shareOf64Bits),
];

const longVectors = fit.vectorsInRange(v16s32, v32s32);
export const undefs = [longVectors, evenCount, fit.lanesInRange(s32, WIDEST), fit.roundUp(), fit.splitVectors(v16s32)];
export const phis = [fit.scalars(s16, scalar(256)), fit.splitVectors(v16s32), evenCount, lanes];
export const selects = (...twoLanes: readonly Type[]): Strategy => [
  [fit.scalarsInRange(), at(1, lanes), fit.roundUp()],
  [evenCount, where(({ types }) => types[0].count % 2 === 1, lanes), fit.splitVectors(...twoLanes), lanes],
];
export const builtVectors = (subtarget: Subtarget): Strategy => [
  [longVectors, fit.splitVectors(v2s16, vector(16, s64)), tuple(subtarget)],
  fit.promote(subtarget.has("gfx9-insts") ? s16 : s32),
  where(({ types }) => fillsRegisters(types[0], subtarget), "legal"),
];
export const concats = [fit.splitVectors(v32s32), at(1, fit.splitVectors(v2s16)), fit.splitVectors(vector(64, s16))];

const hasOtherLanes = ({ bits, element }: Type): boolean => bits % 32 === 0 && (element.bits < 32 || element.bits > 64);
const asIndexable = (type: Type): Type => (type.element.bits % 64 === 0 ? vector(type.bits / 64, s64) : asWords(type));

/** Only a tuple of words or double words can be indexed. `whole` is the vector's type index. */
export const indexedTuples = (whole: number, subtarget: Subtarget): Strategy => [
  where(holds(whole, hasOtherLanes), at(whole, fit.bitcast(asIndexable))),
  [at(1 - whole, fit.scalarsInRange(s32, s64)), at(2, fit.scalars(s32))],
  at(whole, fit.splitVectors(v32s32), tuple(subtarget)),
];

/** Beyond 128 bits, a multiple of 64 wastes less than a power of two. */
const roundedUp = ({ bits }: Type): Type => scalar(bits >= 128 ? alignTo(bits + 1, 64) : powerOfTwoCeiling(bits + 1));
const hasOddLanes = ({ kind, element: { bits } }: Type): boolean =>
  kind === "vector" && (bits < 8 || bits > 512 || !isPowerOfTwo(bits));
const isUnmergeOfHalves: Condition = ({ types: [part, whole] }) =>
  part === s16 && whole.element === s16 && whole.count > 2;
const laneOf = (type: Type): Type => type.element;

/** For a merge or an unmerge. `whole` and `part` are type indices. */
export const mergedRegisters = (whole: number, part: number): Strategy => [
  where(({ types }) => types[whole].bits === 32, "lower"),
  [at(part, fit.atLeast(s16), fit.roundUp()), at(whole, evenCount)],
  [(list) => list.fewerElementsIf(isUnmergeOfHalves, 1, v2s16), at(part, fit.scalarsInRange(s32, scalar(512)))],
  (list) =>
    list.fewerElementsIf(holds(part, hasOddLanes), 0, laneOf).fewerElementsIf(holds(whole, hasOddLanes), 1, laneOf),
  at(whole, fit.scalarsInRange(s32, WIDEST)),
  (list) => list.widenScalarIf(({ types }) => types[whole].bits % 16 !== 0, whole, roundedUp),
  [lanes, at(1, lanes)],
];
