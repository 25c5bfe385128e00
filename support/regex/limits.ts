/** Parentheses inside one another. */
export const MAX_REGEX_NESTING = 200;

/** States of one regex once its `{m,n}` are written out. */
export const MAX_REGEX_STATES = 200_000;

/** Steps that one search may take: a fixed allowance, and more for each byte searched. */
export const SEARCH_STEPS = { fixed: 30_000_000, perByte: 100 };
