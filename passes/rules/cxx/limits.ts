// Past any of these a snippet counts as one that cannot be evaluated.

export const MAX_TOKENS = 10_000;
/** Of expressions, statements and definitions that use one another. */
export const MAX_DEPTH = 200;
export const MAX_STEPS = 1_000_000;
/** Ways through one condition. */
export const MAX_PATHS = 20_000;
export const MAX_APINT_WIDTH = 2 ** 23;
/** Choices that the search for features may try. */
export const MAX_DECISIONS = 100_000;
