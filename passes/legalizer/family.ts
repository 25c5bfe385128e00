// A family of operations says how each action is done on each of its opcodes.

import { registersOf } from "../mir/analysis/definitions.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { Register } from "../mir/registers.ts";
import type { Opcode, SpelledKeys } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import type { Legalization, LegalizeResult } from "./hooks.ts";

export type SharedAction =
  "widenScalar" | "narrowScalar" | "moreElements" | "fewerElements" | "bitcast" | "lower" | "libcall";

/** Which of the instruction's types is to become what. `lower` and `libcall` get its first type as it is. */
export interface LegalizeStep {
  readonly typeIndex: number;
  readonly type: Type;
}

export type Handler = (cx: Legalization, instruction: Instruction, step: LegalizeStep) => LegalizeResult;

export type Family = { readonly [Action in SharedAction]?: Readonly<Record<string, Handler>> };

/** A key names one opcode, or several with spaces between them. */
export function family<Rows>(
  rows: Family & Rows & { [Action in keyof Rows]: Action extends SharedAction ? SpelledKeys<Rows[Action]> : never },
): Family {
  return rows;
}

/** One handler for each type index in turn. An index that has none cannot change. */
export function byTypeIndex(...handlers: readonly (Handler | null)[]): Handler {
  return (cx, instruction, step) => handlers[step.typeIndex]?.(cx, instruction, step) ?? "unable";
}

/** Changes nothing but the opcode. */
export function becoming(opcode: Opcode): Handler {
  return (_, instruction) => {
    instruction.setOpcode(opcode);
    return "kept";
  };
}

/** It gets the instruction's registers, results first. It builds their replacement, unless it returns another result. */
export type Replacement = (
  cx: Legalization,
  registers: Register[],
  step: LegalizeStep & { readonly instruction: Instruction },
) => LegalizeResult | void;

export function replacing(replace: Replacement): Handler {
  return (cx, instruction, { typeIndex, type }) =>
    replace(cx, registersOf(instruction), { typeIndex, type, instruction }) ?? "replaced";
}
