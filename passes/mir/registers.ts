/** 0 is `$noreg`, a physical register is its number in the target description, and virtual ones follow. */
export type Register = number & { readonly brand: "Register" };

export const FIRST_VIRTUAL = 1 << 20;

export const NO_REGISTER = 0 as Register;

export function physicalRegister(id: number): Register {
  return id as Register;
}

export function virtualRegister(index: number): Register {
  return (FIRST_VIRTUAL + index) as Register;
}

export function isVirtual(register: Register): boolean {
  return register >= FIRST_VIRTUAL;
}

export function isPhysical(register: Register): boolean {
  return register > 0 && register < FIRST_VIRTUAL;
}

/** The N of `%N`: the index for side tables. */
export function virtualIndex(register: Register): number {
  return register - FIRST_VIRTUAL;
}
