// Selection of the target-independent instructions that no pattern describes.
import type { Instruction } from "../mir/instruction.ts";
import { isVirtual, type Register } from "../mir/registers.ts";
import type { Opcode } from "../target/opcode-names.ts";
import { type Hook, hook } from "./hooks.ts";
import type { Selection } from "./selection.ts";

/** Gives a register the target's class for its type and bank, unless its uses have given it one. */
function ensureClass(selection: Selection, register: Register): boolean {
  if (!isVirtual(register) || selection.fn.registers.classOf(register)) return true;
  return selection.constrain(register, selection.classFor(register));
}

/** A hook that turns an instruction into a target-independent one with the same operands. */
export function selectAs(opcode: Opcode): Hook["select"] {
  return (selection: Selection, instruction: Instruction) =>
    ensureClass(selection, instruction.register(0)) && selection.become(instruction, opcode);
}

/** Each applies to an opcode for which the target has no hook. */
export const DEFAULT_HOOKS: readonly Hook[] = [
  hook("copy", "COPY", selectAs("COPY")),
  hook("phi", ["PHI", "G_PHI"], selectAs("PHI")),
  hook("undefined value", "G_IMPLICIT_DEF", selectAs("IMPLICIT_DEF")),
  hook("debug value", ["DBG_VALUE", "DBG_VALUE_LIST"], (selection, { operands }) => {
    for (const operand of operands) if (operand.kind === "register") ensureClass(selection, operand.register);
    return true;
  }),
];
