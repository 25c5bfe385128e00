// These keep selection linear in time. Beyond either limit a fold is missed.

/** Copies and casts between a use and the definition that it folds. */
export const MAX_LOOK_THROUGH = 64;
/** Users that are inspected, when a value is folded only if all of them can fold it. */
export const MAX_FOLDED_USES = 256;
