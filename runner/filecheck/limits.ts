/** Parentheses inside one another, in a numeric expression. */
export const MAX_NESTING = 200;

/** Operands in one numeric expression. */
export const MAX_OPERANDS = 2000;

/** Digits that a numeric format pads to. */
export const MAX_PRECISION = 100_000;

/** Bits in the result of a multiplication. */
export const MAX_PRODUCT_BITS = 1_000_000;

/** Mismatches reported after the ones that LLVM reports. */
export const MAX_LATER_MISMATCHES = 20;
