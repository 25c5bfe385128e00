// Limits on running selected code.

/** With no output. A program prints after each 512 inputs of a function. */
export const RUN_SECONDS = 4;

/** Steps that the generic version may take on one input, beyond running each of its instructions once. */
export const RUN_LOOP_STEPS = 1_500;

/** For the stack objects of one function, and for its symbols. */
export const MAX_OBJECT_BYTES = 131_072;
