// The constants and widths in a function, which guide the choice of inputs.
import type { MachineFunction } from "../../mir/function.ts";
import { isVirtual } from "../../mir/registers.ts";
import { readsFloats } from "./shapes.ts";

export interface Hints {
  readonly constants: readonly bigint[];
  /** The widths of its scalars and vector elements. */
  readonly widths: readonly number[];
  readonly usesFloats: boolean;
  readonly usesBfloats: boolean;
}

export function hintsOf(fn: MachineFunction): Hints {
  const constants = new Set<bigint>();
  const widths = new Set<number>();
  let [usesFloats, usesBfloats] = [false, false];
  for (const block of fn.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      usesFloats ||= readsFloats(instruction.opcode);
      if (instruction.opcode === "G_SEXT_INREG") widths.add(Number(instruction.operand(2, "immediate").value));
      for (const { type } of instruction.memory) if (type) widths.add(type.element.bits);
      for (const operand of instruction.operands) {
        // The small immediates of selected code are mostly modes and amounts.
        const isLarge =
          operand.kind === "immediate" && (operand.value > 64n || operand.value < -64n) && !instruction.isGeneric;
        if (operand.kind === "integer" || isLarge) constants.add(operand.value);
        else if (operand.kind === "float") constants.add(operand.pattern);
        else if (operand.kind === "register" && operand.isDef && isVirtual(operand.register)) {
          const type = fn.registers.typeOf(operand.register);
          widths.add(type?.element.bits ?? 0);
          usesBfloats ||= type?.numberKind === "bfloat";
        }
      }
    }
  }
  widths.delete(0);
  return { constants: [...constants], widths: [...widths], usesFloats, usesBfloats };
}

/** Keeps only BEFORE's widths: the edge cases that matter are those of the original types. */
export function joinHints(before: Hints, after: Hints): Hints {
  return { ...before, constants: [...new Set([...before.constants, ...after.constants])] };
}
