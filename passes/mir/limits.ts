// What the MIR reader refuses.

/** Of YAML collections, IR types and inline `!DILocation`s. */
export const MAX_NESTING = 200;
/** Of an integer constant, in bits: LLVM's own limit. */
export const MAX_INTEGER_BITS = 2 ** 23;
/** Of a scalar's bits and of a vector's elements: LLVM's own limit. */
export const MAX_TYPE_SIZE = 2 ** 16 - 1;
export const MAX_ADDRESS_SPACE = 2 ** 24 - 1;
/** Of one function. The verifier counts the rest. */
export const MAX_REPORTED_ERRORS = 1000;
