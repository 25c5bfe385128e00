/** Registers in one target, tuples included. LLVM numbers them in 16 bits. */
export const MAX_REGISTERS = 65_535;

/** Register classes in one target, inferred ones included. */
export const MAX_REGISTER_CLASSES = 10_000;

/** Levels of sub-registers, and of register sets or pattern fragments defined through each other. */
export const MAX_NESTING = 200;
