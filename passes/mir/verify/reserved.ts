import type { MachineFunction } from "../function.ts";
import type { Register } from "../registers.ts";

/** The physical registers that the target keeps from the allocator. Worked out only if someone asks. */
export class ReservedRegisters {
  /** False if the target does not say which they are. */
  readonly areKnown: boolean;
  readonly #fn: MachineFunction;
  #units: ReadonlySet<number> | undefined;

  constructor(fn: MachineFunction) {
    this.#fn = fn;
    this.areKnown = fn.module.conventions.reservedRegisters !== undefined;
  }

  has(register: Register): boolean {
    const fn = this.#fn;
    const units = (this.#units ??= new Set(
      fn.module.conventions.reservedRegisters?.(fn).flatMap((name) => fn.description.register(name)?.units ?? []),
    ));
    return fn.describe(register).units.some((unit) => units.has(unit));
  }

  isAllocatable(register: Register): boolean {
    const classes = this.#fn.description.classesOf(this.#fn.describe(register));
    return this.areKnown && classes.some((each) => each.isAllocatable) && !this.has(register);
  }
}
