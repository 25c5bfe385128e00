// What keeps selection linear. Beyond either limit a fold is missed.

/** Copies and casts between a use and the definition that it folds. */
export const MAX_LOOK_THROUGH = 64;
/** Of a value that is folded only if all its users can fold it. */
export const MAX_FOLDED_USES = 256;
