// An operand whose register is already on another bank gets a register of its own, and a copy joins the two.
import { placeForOperand } from "../mir/control-flow.ts";
import type { Instruction } from "../mir/instruction.ts";
import { def, use } from "../mir/operands.ts";
import type { RegisterBank } from "../target/data.ts";

/** Returns the copy, or nothing if there is no place for one. */
export function repair(instruction: Instruction, index: number, bank: RegisterBank): Instruction | undefined {
  const place = placeForOperand(instruction, index);
  if (!place) return undefined;
  const { fn } = instruction;
  const { register, isDef } = instruction.operand(index, "register");
  const onBank = fn.registers.create({ type: fn.registers.typeOf(register), bank });
  const copy = fn.create("COPY", isDef ? [def(register), use(onBank)] : [def(onBank), use(register)]);
  place[0].insert(copy, place[1]);
  instruction.setRegister(index, onBank);
  return copy;
}
