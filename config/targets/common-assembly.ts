// Lines that several targets print around a function.

export const CFI_START = /^\s*\.cfi_startproc/;

/** A function that cannot be preempted has a second label, with a `.type` of its own. */
export const LOCAL_ALIAS = /\$local[:,]/;

/** The directives, labels and notes that stand between a function's label and the comment on its first block. */
export const BEFORE_FIRST_BLOCK = /^\s*\.|^[^\s#]+(?::| = )|^\s+#|^$/;

/** For a Mach-O function whose checks take in its exception table. */
export const END_COMMENT = /-- End function/;
