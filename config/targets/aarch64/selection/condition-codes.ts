// Condition codes, and the comparisons that they stand for.
import { FLOAT_PREDICATES, type FloatPredicate, type IntPredicate } from "mirlit/target";

/** In encoding order. Flipping the lowest bit of an encoding inverts the condition. */
const CONDITIONS = [
  "eq",
  "ne",
  "hs",
  "lo",
  "mi",
  "pl",
  "vs",
  "vc",
  "hi",
  "ls",
  "ge",
  "lt",
  "gt",
  "le",
  "al",
  "nv",
] as const;

export type Condition = (typeof CONDITIONS)[number];

export function encoded(condition: Condition): bigint {
  return BigInt(CONDITIONS.indexOf(condition));
}

export function inverse(condition: Condition): Condition {
  return CONDITIONS[CONDITIONS.indexOf(condition) ^ 1];
}

const [N, Z, C, V] = [8n, 4n, 2n, 1n];
const SATISFYING_FLAGS: Partial<Record<Condition, bigint>> = { eq: Z, hs: C, mi: N, vs: V, hi: C, lt: N, le: Z };

/** A value of NZCV under which the condition holds. */
export function flagsSatisfying(condition: Condition): bigint {
  return SATISFYING_FLAGS[condition] ?? 0n;
}

// biome-ignore format: one row for each kind of comparison
export const INTEGER_CONDITIONS: Readonly<Record<IntPredicate, Condition>> = {
  eq: "eq", ne: "ne",
  sgt: "gt", sge: "ge", slt: "lt", sle: "le",
  ugt: "hi", uge: "hs", ult: "lo", ule: "ls",
};

/** After FCMP, the predicate holds if any of these does. */
// biome-ignore format: ordered, then unordered
export const FLOAT_CONDITIONS: Readonly<Record<FloatPredicate, readonly Condition[]>> = {
  false: ["nv"], oeq: ["eq"], ogt: ["gt"], oge: ["ge"], olt: ["mi"], ole: ["ls"], one: ["mi", "gt"], ord: ["vc"],
  uno: ["vs"], ueq: ["eq", "vs"], ugt: ["hi"], uge: ["pl"], ult: ["lt"], ule: ["le"], une: ["ne"], true: ["al"],
};

/** After FCMP, the predicate holds if all of these do. */
export function floatConjuncts(predicate: FloatPredicate): readonly Condition[] {
  if (predicate === "one") return ["ne", "vc"];
  return predicate === "ueq" ? ["le", "pl"] : FLOAT_CONDITIONS[predicate];
}

export function inverseFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return FLOAT_PREDICATES[15 - FLOAT_PREDICATES.indexOf(predicate)];
}
