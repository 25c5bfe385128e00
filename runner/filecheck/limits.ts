/** Parentheses inside one another, in a regex or a numeric expression. */
export const MAX_NESTING = 200;

/** Operands in one numeric expression. */
export const MAX_OPERANDS = 2000;

/** Digits that a numeric format pads to. */
export const MAX_PRECISION = 100_000;

/** Bits in the result of a multiplication. */
export const MAX_PRODUCT_BITS = 1_000_000;

/** States of one regex once its `{m,n}` are written out. */
export const MAX_REGEX_STATES = 200_000;

/** Steps that one search may take: a fixed allowance, and more for each byte searched. */
export const SEARCH_STEPS = { fixed: 30_000_000, perByte: 100 };

/** Mismatches reported after the ones that LLVM reports. */
export const MAX_LATER_MISMATCHES = 20;

/** A limit above was passed. The caller knows which check is at fault. */
export class LimitError extends Error {}
