// Where the legalizer concludes that it would never end, and what keeps it linear.

/** How often one decision may recur among the steps that led to an instruction. Sound rules repeat a few times. */
export const MAX_REPEATS = 8;

/** How many rule steps may lead from an instruction of the input to one of the output. */
export const MAX_STEPS = 1000;

/** How many combines may lead from one instruction to another, beyond one for each instruction of the input. */
export const MAX_EXTRA_COMBINES = 10_000;

/** How many instructions may be built for a function: a fixed allowance, and more for each of its own. */
export const MAX_GROWTH = { fixed: 250_000, perInstruction: 1000 };

/** Likewise for new registers. Cutting a very wide vector again and again makes many with few instructions. */
export const MAX_NEW_REGISTERS = { fixed: 1_000_000, perInstruction: 1000 };

/** Likewise for the operands of the artifacts that are looked at, which a very wide one is again and again. */
export const MAX_COMBINED_OPERANDS = { fixed: 20_000_000, perInstruction: 10_000 };

/** A value with more users than this does not have them all looked at again when it gains one. */
export const MAX_REVISITED_USERS = 256;

/** The largest type that a rule may ask for, in bits. */
export const MAX_TYPE_BITS = 2 ** 24;

/** The longest block that `lower` copies or fills with loads and stores, in bytes. */
export const MAX_INLINE_BLOCK_BYTES = 2 ** 16;
