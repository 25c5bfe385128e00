import type { MachineFunction } from "../mir/function.ts";
import type { Operand } from "../mir/operands.ts";
import { isVirtual, virtualRegister } from "../mir/registers.ts";

/** Numbers a test's registers from the top down, as a person would. Each has one definition. */
export function renumber({ blocks, registers }: MachineFunction): void {
  const instructions = blocks.flatMap((block) => block.instructions());
  const defined = instructions
    .flatMap(({ operands }) => operands)
    .flatMap((operand) =>
      operand.kind === "register" && operand.isDef && isVirtual(operand.register) ? operand.register : [],
    );
  const numbers = new Map(defined.map((register, index) => [register, virtualRegister(index)]));
  const renamed = (operand: Operand): Operand =>
    operand.kind === "register" ? { ...operand, register: numbers.get(operand.register) ?? operand.register } : operand;
  const attributes = defined.map(
    (each) => [registers.typeOf(each), registers.classOf(each), registers.bankOf(each)] as const,
  );
  for (const instruction of instructions) instruction.spliceOperands(0, Infinity, instruction.operands.map(renamed));
  for (const [index, [type, registerClass, bank]] of attributes.entries()) {
    registers.setType(virtualRegister(index), type);
    if (bank) registers.setBank(virtualRegister(index), bank);
    else registers.setClass(virtualRegister(index), registerClass);
  }
}
