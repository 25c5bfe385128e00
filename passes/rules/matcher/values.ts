// Where values come from, within a reach that a long chain of copies cannot make quadratic.
import { type ConstantSearch, type FoundConstant, findConstant } from "../../mir/analysis/constants.ts";
import { skipCopies } from "../../mir/analysis/definitions.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Register } from "../../mir/registers.ts";
import { MAX_LOOK_THROUGH } from "./limits.ts";

export function nearSource(fn: MachineFunction, register: Register): Register {
  return skipCopies(fn, register, MAX_LOOK_THROUGH);
}

export function nearConstant(
  fn: MachineFunction,
  register: Register,
  search?: ConstantSearch,
): FoundConstant | undefined {
  return findConstant(fn, register, { ...search, reach: MAX_LOOK_THROUGH });
}
