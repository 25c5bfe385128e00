import type { MachineFunction } from "../../mir/function.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";
import type { RegisterBank } from "../../target/data.ts";

/** The bank that a register is assigned to, or that covers its class. */
export function bankOf(fn: MachineFunction, register: Register): RegisterBank | undefined {
  const { description, registers } = fn;
  const registerClass = isPhysical(register)
    ? description.minimalClass(fn.describe(register), (candidate) => description.bankOfClass(candidate) !== undefined)
    : registers.classOf(register);
  return registerClass ? description.bankOfClass(registerClass) : registers.bankOf(register);
}
