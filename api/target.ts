// `mirlit/target`: what a target's hooks module may use. In such a module, the name always means the mirlit that runs.
export type { TargetSemantics } from "../passes/equiv/hooks.ts";
export type { Legalization, Machine, Outcome, Rewrite, TargetLegality } from "../passes/legalizer/hooks.ts";
export type { TargetCalls } from "../passes/legalizer/libcall/hooks.ts";
export {
  all,
  any,
  type Condition,
  elementWiderThan,
  hasOddAccessBits,
  isAtomic,
  isScalar,
  isVector,
  product,
  type Query,
  scalarNarrowerThan,
  scalarWiderThan,
  typeIs,
} from "../passes/legalizer/rules/query.ts";
export type { RuleBook } from "../passes/legalizer/rules/rule-book.ts";
export type { RuleList } from "../passes/legalizer/rules/rule-list.ts";
export { findConstant } from "../passes/mir/analysis/constants.ts";
export { registersOf } from "../passes/mir/analysis/definitions.ts";
export { immediate, use } from "../passes/mir/operands.ts";
export {
  pointer,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  scalableVector,
  scalar,
  type Type,
  vector,
} from "../passes/mir/types.ts";
export type { Example, Examples, TargetExamples } from "../passes/instruction-select-testgen/hooks.ts";
export type { TargetBanks } from "../passes/regbankselect/hooks.ts";
export type { TargetParts } from "../passes/target.ts";
export { type Hook, hook, type TargetSelection } from "../passes/instruction-select/hooks.ts";
export type { Selection } from "../passes/instruction-select/selection.ts";
