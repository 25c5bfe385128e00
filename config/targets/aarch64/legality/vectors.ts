// Rules for building vectors, moving their lanes, and reducing integer ones.
import {
  type Condition,
  elementWiderThan,
  isPointerVector,
  isPowerOfTwo,
  type Machine,
  powerOfTwoCeiling,
  type RuleBook,
  s8,
  s16,
  s32,
  s64,
  scalar,
  type Type,
  typeIs,
  vector,
  withCount,
  withElementBits,
} from "mirlit/target";
import { extractLane } from "./custom/vectors.ts";
import { D, elementAndVector, NEON, Q, SVE, twice, v2p0, v2s16, v2s64, v4s16, v4s32, v8s8 } from "./types.ts";

export function defineVectors(rules: RuleBook, { subtarget }: Machine): void {
  const scalable = subtarget.has("sve") ? SVE : [];
  defineBuilding(rules, scalable);
  defineLanes(rules, scalable);
  defineReductions(rules);
}

function defineBuilding(rules: RuleBook, scalable: readonly Type[]): void {
  rules
    .define("G_BUILD_VECTOR")
    .legalFor([...NEON, v2p0].map((type) => [type, type.element]))
    .clampElements(0, v4s32, v4s32)
    .maxElements(0, v2s64)
    .minScalarOrElement(0, s8)
    .widenElementsToFill(0, 64)
    .widenScalarOrElementToNextPow2(0)
    .minScalarSameAs(1, 0);

  rules.define("G_BUILD_VECTOR_TRUNC G_VECTOR_COMPRESS").lower();
  rules
    .define("G_SPLAT_VECTOR")
    .legalFor(scalable.filter(({ element }) => element.bits >= 32).map((type) => [type, type.element]));

  rules
    .define("G_CONCAT_VECTORS")
    .legalFor(Q.map((whole, index) => [whole, D[index]]))
    // Each source becomes one lane.
    .bitcastIf(
      ({ types: [whole, part] }) => whole.bits <= 128 && part.bits <= 64,
      0,
      (whole, { types: [, part] }) => vector(whole.count / part.count, scalar(part.bits), whole.scalable),
    );

  rules
    .define("G_EXTRACT_SUBVECTOR")
    .legalFor(D.map((part, index) => [part, Q[index]]))
    .widenScalarOrElementToNextPow2(0);
}

function defineLanes(rules: RuleBook, scalable: readonly Type[]): void {
  const laneOf = (type: Type, least: Type): Type => (type.element.bits < least.bits ? least : type.element);
  const hasLanesUpTo =
    (most: number): Condition =>
    ({ types }) =>
      !types[1].scalable && types[1].count <= most;

  rules
    .define("G_EXTRACT_VECTOR_ELT")
    .legalFor(scalable.map((type) => [laneOf(type, s16), type, s64]))
    .unsupportedIf(({ types: [lane, whole] }) => !whole.scalable && lane !== whole.element)
    .minScalar(2, s64)
    .customIf(typeIs(1, ...NEON, v2p0, v2s16), extractLane)
    // The lanes grow until they fill a Q register.
    .minScalarOrElement(0, s64, hasLanesUpTo(2))
    .minScalarOrElement(0, s32, hasLanesUpTo(4))
    .minScalarOrElement(0, s16, hasLanesUpTo(8))
    .minScalarOrElement(0, s8)
    .moreElementsToNextPow2(1)
    .maxElements(1, ...Q, v2s64, v2p0);

  rules
    .define("G_INSERT_VECTOR_ELT")
    .legalFor([...NEON, v2p0, ...scalable.map((type) => [type, laneOf(type, s32), s64])])
    .moreElementsToNextPow2(0)
    .widenElementsToFill(0, 64)
    .maxElements(0, ...Q, v2s64, v2p0);

  rules
    .define("G_SHUFFLE_VECTOR")
    .legalFor(twice(NEON))
    .lowerIf(({ types }) => types.some((type) => type.kind !== "vector"))
    // The result and the sources get one length first.
    .moreElementsIf(
      ({ types: [to, from] }) => to.count > from.count,
      1,
      (_, { types }) => types[0],
    )
    .moreElementsToNextPow2(0)
    .moreElementsIf(
      ({ types: [to, from] }) => to.count < from.count,
      0,
      (_, { types }) => types[1],
    )
    .widenScalarOrElementToNextPow2OrMin(0, 8)
    .minElements(0, v8s8, v4s16)
    .maxElements(0, ...Q, v2s64)
    .scalarize(0, elementWiderThan(0, 64))
    .bitcastIf(isPointerVector(0), 0, (type) => withElementBits(type, 64));
}

function defineReductions(rules: RuleBook): void {
  rules
    .define("G_VECREDUCE_ADD")
    .legalFor(elementAndVector(NEON))
    .moreElementsToNextPow2(1)
    .maxElements(1, ...Q, v2s64)
    .widenElementsToFill(1, 64)
    .scalarize(1);

  rules
    .define("G_VECREDUCE_MUL")
    .maxElements(1, ...D)
    .scalarize(1)
    .lower();

  rules
    .define("G_VECREDUCE_SMIN G_VECREDUCE_SMAX G_VECREDUCE_UMIN G_VECREDUCE_UMAX")
    .legalFor(elementAndVector([...D, ...Q]))
    .moreElementsIf(
      ({ types: [, source] }) => source.kind === "vector" && source.element !== s8 && source.count % 2 === 1,
      1,
      (type) => withCount(type, powerOfTwoCeiling(type.count)),
    )
    .maxElements(1, ...Q, v2s64)
    .scalarize(1)
    .lower();

  rules
    .define("G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR")
    .fewerElementsIf(
      ({ types: [, source] }) => source.kind === "vector" && source.bits > 64 && isPowerOfTwo(source.count),
      1,
      (type) => withCount(type, type.count / 2),
    )
    .scalarize(1)
    .lower();
}
