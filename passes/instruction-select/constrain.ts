// Narrowing virtual registers to the classes that selected instructions need.
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { def, use } from "../mir/operands.ts";
import { isVirtual, type Register } from "../mir/registers.ts";
import { operandClassName, type RegisterClass } from "../target/data.ts";

/** Fails, and changes nothing, if the register's class or bank has no registers in common with `wanted`. */
export function constrainRegister(fn: MachineFunction, register: Register, wanted: RegisterClass): boolean {
  const { registers, description } = fn;
  const current = registers.classOf(register);
  const bank = registers.bankOf(register);
  const narrowed = current ? description.commonSubClass(current, wanted) : wanted;
  if (!narrowed || (bank && !description.covers(bank, wanted))) return false;
  registers.setClass(register, narrowed);
  return true;
}

/** Where the register cannot be narrowed, the operand gets a new one and a copy joins the two. */
export function constrainOperand(instruction: Instruction, index: number, wanted: RegisterClass): void {
  const { fn, debugLocation } = instruction;
  const { register, isDef } = instruction.operand(index, "register");
  if (!isVirtual(register) || constrainRegister(fn, register, wanted)) return;
  const fitting = fn.registers.create({ registerClass: wanted });
  const operands = isDef ? [def(register), use(fitting)] : [def(fitting), use(register)];
  instruction.block!.insert(fn.create("COPY", operands, { debugLocation }), isDef ? instruction.next : instruction);
  instruction.setRegister(index, fitting);
}

/** Constrains each register operand to the class that its opcode declares. `pointerClass` resolves ptr_rc kinds. */
export function constrainOperands(instruction: Instruction, pointerClass: (kind: number) => string | undefined): void {
  const { description, subtarget } = instruction.fn;
  for (const [index, info] of instruction.descriptor.operands.entries()) {
    if (instruction.operands[index]?.kind !== "register") continue;
    const kind = info.pointerClassKind;
    const name = kind === undefined ? operandClassName(info, subtarget.hardwareMode) : pointerClass(kind);
    const declared = name === undefined ? undefined : description.registerClass(name);
    const wanted = declared && description.allocatableClass(declared);
    if (wanted) constrainOperand(instruction, index, wanted);
  }
}
