// What is left to do when every instruction has been selected.

import type { Block } from "../mir/block.ts";
import type { MachineFunction } from "../mir/function.ts";
import { asmEffects, isInlineAsm } from "../mir/inline-asm.ts";
import type { Instruction } from "../mir/instruction.ts";
import { PassFailure } from "../mir/pass.ts";
import { isVirtual, type Register, virtualRegister } from "../mir/registers.ts";

function removeIfRedundant(copy: Instruction): void {
  const { registers } = copy.fn;
  const to = copy.register(0);
  const from = copy.operand(1, "register");
  if (!isVirtual(to) || !isVirtual(from.register) || from.subRegister !== 0) return;
  if (registers.classOf(to) !== registers.classOf(from.register)) return;
  copy.erase();
  registers.replace(to, from.register);
}

function checkClass(fn: MachineFunction, register: Register): void {
  const { registers, description } = fn;
  const mention =
    registers.def(register) ?? (registers.useCount(register) > 0 ? registers.users(register)[0] : undefined);
  if (!mention) return;
  const registerClass = registers.classOf(register);
  if (!registerClass) throw new PassFailure("VReg has no regclass after selection", mention);
  if ((registers.typeOf(register)?.bits ?? 0) > description.classSize(registerClass, fn.subtarget.hardwareMode)) {
    throw new PassFailure("VReg's low-level type and register class have different sizes", mention);
  }
}

function makesCall(instruction: Instruction): boolean {
  const { isCall = false, isReturn } = instruction.descriptor.flags;
  return isInlineAsm(instruction.opcode) ? asmEffects(instruction).includes("alignstack") : isCall && !isReturn;
}

/** `reachable` has definitions before their uses, so that along a chain of copies each use is renamed once. */
export function finishFunction(fn: MachineFunction, reachable: ReadonlySet<Block>): void {
  // An unreachable block stays, as a phi or a block address may name it.
  for (const block of fn.blocks) if (!reachable.has(block)) for (const each of block.instructions()) each.erase();
  for (const block of reachable) {
    for (const instruction of block.instructions()) {
      if (instruction.opcode === "COPY") removeIfRedundant(instruction);
      else if (makesCall(instruction)) fn.frame.info.hasCalls = true;
    }
  }
  const { count } = fn.registers;
  for (let index = 0; index < count; index++) checkClass(fn, virtualRegister(index));
  for (let index = 0; index < count; index++) fn.registers.setType(virtualRegister(index), undefined);
}
