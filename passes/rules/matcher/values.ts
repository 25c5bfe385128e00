// What the matcher asks about a register. Searches are bounded, so chains of copies cannot make it quadratic.
import { type ConstantSearch, type FoundConstant, findConstant } from "../../mir/analysis/constants.ts";
import { skipCopies } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";
import type { RegisterBank } from "../../target/data.ts";
import type { TargetDescription } from "../../target/description.ts";
import { MAX_LOOK_THROUGH } from "./limits.ts";

export function skipNearbyCopies(fn: MachineFunction, register: Register): Register {
  return skipCopies(fn, register, MAX_LOOK_THROUGH);
}

/** `findConstant` for the selector: it looks through a bounded number of copies, truncations and extensions. */
export function findNearbyConstant(
  fn: MachineFunction,
  register: Register,
  search?: ConstantSearch,
): FoundConstant | undefined {
  return findConstant(fn, register, { ...search, reach: MAX_LOOK_THROUGH });
}

/** The bank that a register is assigned to, or that covers its class. */
export function bankOf(fn: MachineFunction, register: Register): RegisterBank | undefined {
  const { description, registers } = fn;
  const registerClass = isPhysical(register)
    ? description.minimalClass(fn.describe(register), (candidate) => description.bankOfClass(candidate) !== undefined)
    : registers.classOf(register);
  return registerClass ? description.bankOfClass(registerClass) : registers.bankOf(register);
}

/** The bank that a `bank` check asks for, if one covers its class. */
export function bankForClass(description: TargetDescription, name: string): RegisterBank | undefined {
  const registerClass = description.registerClass(name);
  return registerClass && description.bankOfClass(registerClass);
}
