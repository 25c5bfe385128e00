// What the matcher asks about a register. Searches are bounded, so chains of copies cannot make it quadratic.
import { type ConstantSearch, type FoundConstant, findConstant } from "../../mir/analysis/constants.ts";
import { skipCopies } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { MachineModule } from "../../mir/module.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";
import type { RegisterBank } from "../../target/data.ts";
import type { Type } from "../../target/types.ts";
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
  return registerClass
    ? bankForClass(fn.module, registerClass.name, registers.typeOf(register))
    : registers.bankOf(register);
}

/** The bank that a `bank` check asks for of a value of that type, if there is one. */
export function bankForClass(
  { target: { description }, conventions }: MachineModule,
  name: string,
  type?: Type,
): RegisterBank | undefined {
  const [own, registerClass] = [conventions.bankOfClass?.(name, type), description.registerClass(name)];
  return own ? description.bank(own) : registerClass && description.bankOfClass(registerClass);
}
