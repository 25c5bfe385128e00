// The ways in which a table brings a type to a legal one. `mirlit/target` exports them as `fit`.
// One that takes a list of types aims, if given none, at those that its entry calls legal.
import type { Type } from "../../target/types.ts";
import type { Rewrite } from "../hooks.ts";
import { type Condition, elementWiderThan } from "./query.ts";
import type { NewType, RuleList } from "./rule-list.ts";
import { addStrategy, type Strategy, typesAt } from "./table.ts";

/** Applies the steps to another type than type 0. */
export function at(index: number, ...steps: readonly Strategy[]): Strategy {
  return (list, _, legal) => addStrategy(list, steps, index, legal);
}

/** Applies the steps only to instructions for which the condition holds. */
export function where(condition: Condition, ...steps: readonly Strategy[]): Strategy {
  return (list, index, legal) => addStrategy(list.where(condition), steps, index, legal);
}

export function custom(rewrite: Rewrite): Strategy {
  return (list) => list.custom(rewrite);
}

/** Treats the same bits as another type. */
export function bitcast(to: NewType): Strategy {
  return (list, index) => list.bitcastIf(() => true, index, to);
}

/** `add` gets at least one type of that kind, smallest first. */
function aimingAt(kind: Type["kind"], add: (list: RuleList, index: number, goals: Type[]) => unknown) {
  return (...given: readonly Type[]): Strategy =>
    (list, index, legal) => {
      const listed = given.length > 0 ? typesAt(given, 0) : typesAt(legal, index);
      const goals = listed.filter((type) => type.kind === kind && !type.scalable);
      if (goals.length > 0) add(list, index, goals);
    };
}

/** Widens a scalar to the smallest goal, or narrows it to the largest. Odd sizes between them stay. */
export const scalarsInRange = aimingAt("scalar", (list, index, goals) =>
  list.clampScalar(index, goals[0], goals.at(-1)!),
);

/** Brings every scalar to a goal. A wide one is split as it is, and may leave a smaller last part. */
export const scalars = (...goals: readonly Type[]): Strategy => [scalarsInRange(...goals), roundUp()];

/** Brings every scalar to a goal. An odd size is rounded up first, so a wide one is split into equal parts. */
export const scalarsEvenly = (...goals: readonly Type[]): Strategy => [roundUp(), scalarsInRange(...goals)];

/** Widens a scalar of an odd size to a power of two, and then to no less than `leastBits`. */
export function roundUp(leastBits: number = 0): Strategy {
  return (list, index) => list.widenScalarToNextPow2(index, leastBits);
}

export function atLeast(least: Type): Strategy {
  return (list, index) => list.minScalar(index, least);
}

export function atMost(most: Type): Strategy {
  return (list, index) => list.maxScalar(index, most);
}

/** Gives a scalar the size of type `other`. */
export function sameSizeAs(other: number): Strategy {
  return (list, index) => list.scalarSameSizeAs(index, other);
}

/** Computes in `least` what is narrower, in each lane of a vector too: halves as singles, for instance. */
export function promote(least: Type): Strategy {
  return (list, index) => list.minScalarOrElement(index, least);
}

/** Like `promote`, to the lanes of type `other`. */
export function promoteToLanesOf(other: number): Strategy {
  return (list, index) => list.minScalarOrElementSameAs(index, other);
}

/** Like `scalarsInRange`, for a vector's lanes too. */
export function lanesInRange(least: Type, most: Type): Strategy {
  return (list, index) => list.minScalarOrElement(index, least).maxScalarOrElement(index, most);
}

/** Like `roundUp`, for a vector's lanes too. */
export function roundUpLanes(leastBits: number = 0): Strategy {
  return (list, index) => list.widenScalarOrElementToNextPow2(index, leastBits);
}

/** Brings a scalar, or a vector's lanes, to a power of two that is no less than `least`. */
export const wholeLanes = (least: Type): Strategy => [promote(least), roundUpLanes()];

/** Widens the lanes of a vector until it fills a register of `bits`, which leaves no lane idle. */
export function fillRegister(bits: number): Strategy {
  return (list, index) => list.widenElementsToFill(index, bits);
}

const firstOfEachElement = (types: readonly Type[]): Type[] =>
  types.filter((type) => type === types.find(({ element }) => element === type.element));

/** Splits a vector that is longer than every goal with its element. */
export const splitVectors = aimingAt("vector", (list, index, goals) =>
  list.maxElements(index, ...firstOfEachElement(goals.reverse())),
);

/** Adds lanes to a vector that is shorter than every goal with its element. */
export const padVectors = aimingAt("vector", (list, index, goals) =>
  list.minElements(index, ...firstOfEachElement(goals).filter(({ count }) => count > 2)),
);

/** Adds lanes up to a power of two. */
export function roundUpCount(): Strategy {
  return (list, index) => list.moreElementsToNextPow2(index);
}

// As for scalars, with the number of lanes in place of the size.
export const vectorsInRange = (...goals: readonly Type[]): Strategy => [padVectors(...goals), splitVectors(...goals)];
export const vectors = (...goals: readonly Type[]): Strategy => [vectorsInRange(...goals), roundUpCount()];
export const vectorsEvenly = (...goals: readonly Type[]): Strategy => [roundUpCount(), vectorsInRange(...goals)];

/** Cuts a vector of `unit`'s element into whole units, for packed instructions. */
export function packed(unit: Type): Strategy {
  return (list, index) => list.alignElementsTo(index, unit).maxElements(index, unit);
}

/** Takes a vector apart into its lanes, if they are wider than `widestLane`. */
export function scalarize(widestLane: number = 0): Strategy {
  return (list, index) => list.scalarize(index, elementWiderThan(index, widestLane));
}

/** For an operation whose lowering is best done on scalars. */
export const lowerByLane = (): Strategy => [scalarize(), "lower"];

/** For a merge or an unmerge, whose whole value is at index `whole`. Each list of goals begins with its smallest. */
export function wholeAndParts(whole: number, wholes: readonly Type[], parts: readonly Type[]): Strategy {
  const rounded = [at(1 - whole, roundUp(parts[0].bits)), at(whole, roundUp(wholes[0].bits))];
  return [rounded, at(1 - whole, scalarsInRange(...parts)), at(whole, scalarsInRange(...wholes))];
}
