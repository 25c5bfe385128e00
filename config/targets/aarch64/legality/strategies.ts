// How AArch64's table brings other types to the legal ones. The order of the steps shapes the output.
import {
  all,
  any,
  type Condition,
  fit,
  hasOddAccessBits,
  hasOddAccessSize,
  isAtomic,
  isPointerVector,
  isPowerOfTwo,
  isScalar,
  isVector,
  powerOfTwoCeiling,
  type Strategy,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalar,
  scalarWiderThan,
  type Type,
  typeIs,
  vector,
  withCount,
  withElementBits,
} from "mirlit/target";
import { accessAsPair } from "./custom/atomics.ts";
import { accessAsIntegers } from "./custom/memory.ts";
import { compareVectors, extractLane } from "./custom/vectors.ts";
import { NEON, NEON_FLOATS, p0, v2p0, v2s8, v2s16, v2s32, v2s64, v4s8, v4s16, v4s32, v8s16, v16s8 } from "./types.ts";

const { at, where } = fit;

/** No instruction has lanes wider than a doubleword. */
export const wideLanes = fit.scalarize(64);
/** A small odd size goes to 32 bits in one step, and not by way of 8 or 16. */
export const words = [fit.atLeast(s32), fit.scalarsEvenly(s32, s64)];
export const neon = [wideLanes, fit.vectors(...NEON)];

/** A vector with no more lanes than one of `full` gets lanes as wide as that one's. `counted` is its type index. */
function lanesAsIn(counted: number, ...full: readonly Type[]): Strategy {
  return full.map(({ count, element }) => where(({ types }) => types[counted].count <= count, fit.promote(element)));
}

/** A short vector gets wider lanes, which leaves none idle. */
export const registers = [fit.scalarsEvenly(), lanesAsIn(0, v2s32, v4s16, v16s8), neon];
/** Bits are reversed in words, or in the bytes of a vector. */
export const wholeBytes = [fit.roundUp(32), fit.wholeLanes(s8), fit.scalarsInRange(), neon];

const secondAsWideAsLanes: Strategy = (list) => list.minScalarSameAs(1, 0);
const shiftedScalars = [fit.roundUp(), at(1, fit.scalarsInRange(s32, s64)), fit.scalarsInRange()];
export const shifts = [shiftedScalars, fit.vectors(), secondAsWideAsLanes, wideLanes];
export const sourceLikeResult: Strategy = (list) => list.minScalarOrElementSameAs(1, 0).maxScalarOrElementSameAs(1, 0);

/** A comparison of vectors gives a mask with lanes as wide as those compared. */
const mask = [at(1, wideLanes), where(isVector(0), fit.promoteToLanesOf(1))];
export const integerCompares = [
  [at(1, fit.roundUpLanes(), fit.scalarsInRange()), fit.scalars(), mask, where(isPointerVector(1), fit.promote(s64))],
  at(1, where(typeIs(1, v2s16), fit.promote(s32)), fit.vectorsEvenly(...NEON, v2p0)),
  where(isVector(0), fit.custom(compareVectors)),
];
export const floatCompares = (least: Type): Strategy => [
  [at(1, fit.roundUpLanes()), fit.scalars(), at(1, fit.promote(least))],
  [mask, at(1, fit.vectors())],
];
/** Vectors are blended by a mask. */
export const selects: Strategy = [
  [fit.scalarsEvenly(), at(1, fit.scalars()), wideLanes],
  where(isVector(0), where(isVector(1), at(1, fit.promoteToLanesOf(0))), "lower"),
];

/** By way of a float, a fused multiply-add of halves would be rounded twice. A double has digits enough. */
export const halvesAsDoubles = where(({ types }) => types[0].element === s16, fit.promote(s64));
/** A sign is copied by blending bits, which takes a vector register. */
export const vectorRegister: Strategy = (list) =>
  list.moreElementsIf(isScalar(0), 0, (type) => vector(type === s16 ? 4 : 2, type));

// A conversion of vectors keeps the size of a lane, so the narrower side is widened to the other.
const widestLane = (types: readonly Type[]): number => Math.max(...types.map(({ element }) => element.bits));
const equalLanes = [fit.promoteToLanesOf(1), at(1, fit.promoteToLanesOf(0))];
const floatRegisters = fit.vectorsInRange(...NEON_FLOATS);
const equalRegisters = [where(({ types }) => widestLane(types) <= 64, equalLanes), floatRegisters];
const integerSide = [fit.roundUpCount(), fit.roundUpLanes(), fit.atLeast(s32)];

/** Every finite half fits in 64 bits. */
const halfToDoubleword: Strategy = (list) =>
  list.narrowScalarIf(({ types: [to, from] }) => from === s16 && to.bits > 64, 0, s64);

export const floatToInteger = (least: Type): Strategy => [
  [wideLanes, at(1, wideLanes), halfToDoubleword],
  [integerSide, at(1, fit.wholeLanes(least)), equalRegisters],
];
export const floatToSaturated = (least: Type): Strategy => [
  [wideLanes, at(1, wideLanes), where(any(scalarWiderThan(0, 64), scalarWiderThan(1, 64)), "lower")],
  [fit.roundUpCount(), fit.atLeast(s32), fit.roundUp(), at(1, fit.wholeLanes(least))],
  [where(({ types }) => [16, 32, 64].includes(widestLane(types)), equalLanes), fit.roundUpLanes(), floatRegisters],
];

function isFromDoublewordsTo(bits: number): Condition {
  return ({ types: [to, from] }) => to.element.bits === bits && from.element.bits === 64;
}
export const integerToFloat = (least: Type): Strategy => [
  [at(1, wideLanes), wideLanes, at(1, integerSide)],
  [where(all(isVector(1), isFromDoublewordsTo(16)), "lower"), fit.wholeLanes(least)],
  // Going by way of doubles would round twice.
  [where(isFromDoublewordsTo(32), fit.scalarize()), equalRegisters],
];

const takesSeveralSteps: Condition = ({ types: [to, from] }) =>
  to.kind === "vector" && [8, 16].includes(from.element.bits) && to.element.bits > 2 * from.element.bits;
const spansRegisters: Condition = ({ types: [to, from] }) =>
  to.kind === "vector" && from.bits > 128 && from.element.bits >= 2 * to.element.bits;

// One instruction doubles the lanes of a D register, or halves those of a Q register.
export const doublings = [
  [fit.scalars(s64), fit.roundUpCount()],
  [at(1, fit.splitVectors(), where(takesSeveralSteps, "lower"), fit.padVectors()), wideLanes],
];
export const halvings = [
  [fit.roundUpCount(), fit.splitVectors(), where(isVector(0), fit.promote(s8))],
  [where(spansRegisters, "lower"), fit.padVectors()],
];

/** A field is at most half of the value that holds it. `whole` is that value's type index. */
export function field(whole: number, least: Type): Strategy {
  const half = [s32, s64, s128, p0].map((type) => where(typeIs(whole, type), fit.atMost(scalar(type.bits / 2))));
  return [at(whole, fit.scalarsEvenly()), at(1 - whole, fit.roundUp(), fit.atLeast(least), half)];
}

export const builtVectors = [
  [fit.vectorsInRange(v4s32, v2s64), fit.promote(s8), fit.fillRegister(64), fit.roundUpLanes()],
  secondAsWideAsLanes,
];
export const sourcesAsLanes = where(
  ({ types: [whole, part] }) => whole.bits <= 128 && part.bits <= 64,
  fit.bitcast((whole, { types: [, part] }) => vector(whole.count / part.count, scalar(part.bits), whole.scalable)),
);
export const laneReads = [
  where(({ types: [lane, whole] }) => !whole.scalable && lane !== whole.element, "unsupported"),
  [at(2, fit.atLeast(s64)), where(typeIs(1, ...NEON, v2p0, v2s16), fit.custom(extractLane))],
  where(({ types }) => !types[1].scalable, lanesAsIn(1, v2s64, v4s32, v8s16)),
  [fit.promote(s8), at(1, fit.roundUpCount(), fit.splitVectors(...NEON, v2p0))],
];

const padToOther: Strategy = (list, index) => {
  const isShorter: Condition = ({ types }) => types[index].count < types[1 - index].count;
  list.moreElementsIf(isShorter, index, (_, { types }) => types[1 - index]);
};
const asIntegers = fit.bitcast((type) => withElementBits(type, 64));
export const shuffles = [
  // The result and the sources get one length first.
  [at(1, padToOther), fit.roundUpCount(), padToOther],
  [fit.wholeLanes(s8), fit.vectorsInRange(), wideLanes, where(isPointerVector(0), asIntegers)],
];

const hasOddCount: Condition = ({ types: [, { kind, element, count }] }) =>
  kind === "vector" && element !== s8 && count % 2 === 1;
export const evenSource: Strategy = (list) =>
  list.moreElementsIf(hasOddCount, 1, (type) => withCount(type, powerOfTwoCeiling(type.count)));
const hasHalves: Condition = ({ types: [, { kind, bits, count }] }) =>
  kind === "vector" && bits > 64 && isPowerOfTwo(count);
export const halvedSource: Strategy = (list) =>
  list.fewerElementsIf(hasHalves, 1, (type) => withCount(type, type.count / 2));

export const atomicPairs = where(all(typeIs(0, s128), isAtomic), fit.custom(accessAsPair));

const changesSize: Condition = ({ types: [type], memory }) => type.kind === "scalar" && type !== memory[0]?.type;
const oneRegisterEach = fit.splitVectors(...NEON, v2p0);
const bytesAsWord = where(typeIs(0, v4s8), fit.bitcast(s32));
const otherVectors = [
  where(({ types: [type] }) => type.kind === "vector" && type.element === p0, fit.custom(accessAsIntegers)),
  [where(typeIs(0, v2s8, v2s16), fit.scalarize()), wideLanes],
];
export const loads = [
  [fit.roundUp(8), oneRegisterEach, where(hasOddAccessBits, "lower"), fit.scalarsInRange(s8, s64)],
  [where(changesSize, fit.atMost(s32)), bytesAsWord, otherVectors],
];
export const stores = [
  [fit.promote(s8), fit.atMost(s64), where(changesSize, "lower"), oneRegisterEach, where(hasOddAccessSize, "lower")],
  [where(({ memory }) => memory[0]?.type.bits === 32, bytesAsWord), otherVectors],
];
export const extendingLoads: Strategy = [fit.scalarsEvenly(s32, s64), where(hasOddAccessSize, "unsupported"), "lower"];
