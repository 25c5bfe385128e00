// Each is far above what LLVM's largest targets need. Past one, the import stops with an error at the line.

export const MAX_INCLUDE_DEPTH = 200;
/** Of all files together, counting a file each time it is included. */
export const MAX_SOURCE_LENGTH = 2 ** 28;
export const MAX_INCLUDES = 100_000;
export const MAX_RECORDS = 2_000_000;
/** Records that `Class<…>` values make for the sake of one field. */
export const MAX_INSTANCES_PER_FIELD = 50_000;
/** Rounds of `foreach`, `defm`, `!foreach`, `!filter` and `!foldl`, and elements of long lists, all together. */
export const MAX_STEPS = 50_000_000;
/** Of a list, a range or a dag, with all the lists and dags in it. */
export const MAX_ELEMENTS = 2 ** 20;
export const MAX_STRING_LENGTH = 2 ** 24;
export const MAX_BITS = 2 ** 16;
/** Of a list that is converted to wide `bits`. */
export const MAX_BITS_IN_LIST = 2 ** 24;
/** Notes under one error. */
export const MAX_NOTES = 16;
