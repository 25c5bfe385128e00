// An operand whose register is already on another bank gets a register of its own, and a copy joins the two.
import type { Block } from "../mir/block.ts";
import type { Instruction } from "../mir/instruction.ts";
import { def, use } from "../mir/operands.ts";
import type { RegisterBank } from "../target/data.ts";

/** The copy's block, and the instruction that it goes ahead of. There is no place after a terminator. */
function placeOfCopy(instruction: Instruction, index: number): [Block, Instruction | undefined] | undefined {
  const block = instruction.block!;
  if (instruction.operand(index, "register").isDef) {
    if (instruction.isTerminator) return undefined;
    return [block, instruction.isPhi ? block.firstNonPhi() : instruction.next];
  }
  if (!instruction.isPhi) return [block, instruction.isTerminator ? block.firstTerminator() : instruction];
  const predecessor = instruction.operand(index + 1, "block").block;
  return [predecessor, predecessor.firstTerminator()];
}

/** Returns the copy, or nothing if there is no place for one. */
export function repair(instruction: Instruction, index: number, bank: RegisterBank): Instruction | undefined {
  const place = placeOfCopy(instruction, index);
  if (!place) return undefined;
  const { fn } = instruction;
  const { register, isDef } = instruction.operand(index, "register");
  const onBank = fn.registers.create({ type: fn.registers.typeOf(register), bank });
  const copy = fn.create("COPY", isDef ? [def(register), use(onBank)] : [def(onBank), use(register)]);
  place[0].insert(copy, place[1]);
  instruction.setRegister(index, onBank);
  return copy;
}
