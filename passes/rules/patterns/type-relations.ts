// The SDTypeConstraints that need more than an intersection. Each caches its results by the sets given.
import { memoized } from "../../../support/memoized.ts";
import type { Candidates, TypeSet, TypeTable } from "./type-sets.ts";
import { isFloat, isIntegral, isScalar, isVector, scalarOf, type ValueType } from "./value-types.ts";

type Pair<T> = readonly [T, T];
type Test = (type: ValueType) => boolean;

/** Narrows a set to a family of types. An unknown set starts from the target's legal types. */
export type Restriction = (set: TypeSet) => TypeSet;

/** Narrows two sets to the types that have a partner in the other. */
export type Relation = (first: TypeSet, second: TypeSet) => Pair<TypeSet>;

function restriction(table: TypeTable, test: Test): Restriction {
  const known: TypeSet[] = [];
  return (set) => (known[set.id] ??= table.map(set.isUnknown ? table.legal : set, (types) => types.filter(test)));
}

function relation(
  table: TypeTable,
  whenUnknown: Pair<Restriction>,
  narrow: (first: Candidates, second: Candidates) => Pair<Candidates>,
): Relation {
  const solve = (...sets: Pair<TypeSet>): Pair<TypeSet> => {
    const [a, b] = sets.map((set, side) => (set.isUnknown ? whenUnknown[side](set) : set));
    const byMode = table.modes.map((_, mode) =>
      a.byMode[mode] || b.byMode[mode] ? narrow(a.inMode(mode), b.inMode(mode)) : undefined,
    );
    const [first, second] = [0, 1].map((side) => byMode.map((pair) => pair?.[side]));
    return [table.intern(first, a.addressSpace), table.intern(second, b.addressSpace)];
  };
  const known: ((second: TypeSet) => Pair<TypeSet>)[] = [];
  return (first, second) => (known[first.id] ??= memoized((set) => solve(first, set)))(second);
}

function partners(related: (first: ValueType, second: ValueType) => boolean) {
  return (first: Candidates, second: Candidates): Pair<Candidates> => [
    first.filter((a) => second.some((b) => related(a, b))),
    second.filter((b) => first.some((a) => related(a, b))),
  ];
}

const isScalableVector = (type: ValueType): boolean => isVector(type) && type.isScalable;
const byWidth = (a: ValueType, b: ValueType): number => scalarOf(a).size - scalarOf(b).size || a.size - b.size;

/** Only types of one shape, scalar or fixed or scalable, can be compared. */
function isAtMost(a: ValueType, b: ValueType): boolean {
  return isVector(a) === isVector(b) && isScalableVector(a) === isScalableVector(b) && byWidth(a, b) <= 0;
}

/** Both sides are integers if they can be, and else floats. */
function narrowToSmaller(first: Candidates, second: Candidates): Pair<Candidates> {
  const family = [isIntegral, isFloat].find((test) => first.some(test) && second.some(test));
  if (!family) return [[], []];
  let [small, big] = [first.filter(family), second.filter(family)];
  if (!small.some(isVector) || !big.some(isVector)) [small, big] = [small.filter(isScalar), big.filter(isScalar)];
  const rising = (types: Candidates): Candidates =>
    types.toSorted((a, b) => Number(isScalableVector(a)) - Number(isScalableVector(b)) || byWidth(a, b));
  for (const shape of [isScalar, isVector]) {
    const least = rising(small).find(shape);
    if (least) big = big.filter((type) => !isAtMost(type, least));
    const greatest = rising(big).findLast(shape);
    if (greatest) small = small.filter((type) => !isAtMost(greatest, type));
  }
  return [small, big];
}

export type TypeRelations = Record<"integer" | "float" | "vector", Restriction> &
  Record<"smallerThan" | "elementOf" | "subvectorOf" | "sameCount" | "sameSize", Relation>;

export function typeRelations(table: TypeTable): TypeRelations {
  const [any, scalar, vector] = [() => true, isScalar, isVector].map((test) => restriction(table, test));
  const isPart = (part: ValueType, whole: ValueType): boolean =>
    isVector(part) &&
    part.element === whole.element &&
    part.isScalable === whole.isScalable &&
    part.count < whole.count;
  const sameCount = (a: ValueType, b: ValueType): boolean =>
    a.count === b.count && isScalableVector(a) === isScalableVector(b);
  const sameSize = (a: ValueType, b: ValueType): boolean => a.size === b.size && a.isScalable === b.isScalable;
  const isElement = (element: ValueType, whole: ValueType): boolean => whole.element === element;
  return {
    integer: restriction(table, isIntegral),
    float: restriction(table, isFloat),
    vector,
    smallerThan: relation(table, [any, any], narrowToSmaller),
    elementOf: relation(table, [scalar, vector], partners(isElement)),
    subvectorOf: relation(table, [vector, vector], partners(isPart)),
    sameCount: relation(table, [any, any], partners(sameCount)),
    sameSize: relation(table, [any, any], partners(sameSize)),
  };
}
