// What the hooks in this folder use of the selector and of MIR.
export {
  type ComplexMatch,
  type ComplexPattern,
  type CustomRenderer,
  type Hook,
  hook,
} from "../../../../passes/instruction-select/hooks.ts";
export type { Input, Result, Selection } from "../../../../passes/instruction-select/selection.ts";
export { bitLength, lowBits, trailingZeros } from "../../../../passes/mir/analysis/bits.ts";
export type { Instruction } from "../../../../passes/mir/instruction.ts";
export { immediate, type Operand, use } from "../../../../passes/mir/operands.ts";
export type { Register } from "../../../../passes/mir/registers.ts";
export { scalar, type Type } from "../../../../passes/mir/types.ts";
