// What the hooks in this folder use of the selector and of MIR.
export {
  type ComplexMatch,
  type ComplexParts,
  type ComplexPattern,
  type Hook,
  hook,
  intrinsicHook,
} from "../../../../passes/instruction-select/hooks.ts";
export type { Input, Result, Selection } from "../../../../passes/instruction-select/selection.ts";
export { findSplat } from "../../../../passes/mir/analysis/constants.ts";
export { resultsOf, sourcesOf } from "../../../../passes/mir/analysis/definitions.ts";
export { nearConstant } from "../../../../passes/rules/matcher/values.ts";
export { Flag } from "../../../../passes/mir/flags.ts";
export type { Instruction } from "../../../../passes/mir/instruction.ts";
export { immediate, type Operand, use } from "../../../../passes/mir/operands.ts";
export type { Register } from "../../../../passes/mir/registers.ts";
export { s32, s64, scalar, type Type } from "../../../../passes/mir/types.ts";
