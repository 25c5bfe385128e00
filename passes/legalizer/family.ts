// A family of operations says how each action is done on each of its opcodes.
import type { Instruction } from "../mir/instruction.ts";
import type { Type } from "../target/types.ts";
import type { Legalization, Outcome } from "./hooks.ts";

export type SharedAction =
  "widenScalar" | "narrowScalar" | "moreElements" | "fewerElements" | "bitcast" | "lower" | "libcall";

/** Which of the instruction's types is to become what. `lower` and `libcall` get its first type as it is. */
export interface Step {
  readonly typeIndex: number;
  readonly type: Type;
}

export type Handler = (cx: Legalization, instruction: Instruction, step: Step) => Outcome;

/** A key names one opcode, or several with spaces between them. */
export type Family = { readonly [Action in SharedAction]?: Readonly<Record<string, Handler>> };

/** One handler for each type index in turn. An index that has none cannot change. */
export function byTypeIndex(...handlers: readonly (Handler | null)[]): Handler {
  return (cx, instruction, step) => handlers[step.typeIndex]?.(cx, instruction, step) ?? "unable";
}
