// Past either of these a rule is undecided, never dead.

/** Functions that are tried for one rule. */
export const MAX_TRIALS = 600;
/** When no likely value satisfies a predicate, all values of up to this magnitude are tried. */
export const MAX_SCANNED_VALUE = 4096n;
