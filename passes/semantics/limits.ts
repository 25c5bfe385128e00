// Limits on the interpreter's work.

/** Terms in the meaning of both versions of one function. */
export const MAX_TERMS = 2_000_000;
/** The width of one value. */
export const MAX_VALUE_BITS = 65_536;
/** Steps that one run of BEFORE may take beyond running each of its instructions once. */
export const LOOP_STEPS = 10_000;
/** How many times as many blocks AFTER may pass through as BEFORE did. */
export const AFTER_SLACK = 64;
/** Steps for each input that was asked for. A function that needs more gets fewer inputs. */
export const STEPS_PER_INPUT = 2_000;
/** Inputs that are tried even if the function exceeds that budget. */
export const MIN_INPUTS = 16;
/** The length of one `memcpy`, `memmove` or `memset`. */
export const MAX_BLOCK_BYTES = 65_536;
/** One of constant length, up to this, is a load and a store, and so can be proved. */
export const MAX_INLINE_BYTES = 256;
/** For the proof of one function. */
export const PROOF_SECONDS = 5;
/** Ways through one version, and bytes that it accesses on one of them, in a proof. */
export const MAX_PROOF_PATHS = 32;
export const MAX_PROOF_BYTES = 2_048;
/** Runs spent on shrinking one input. */
export const MAX_SHRINKS = 2_000;
