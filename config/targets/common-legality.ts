// What the legality rules of several targets have in common.

/** Each opcode with the type index of the whole value, then that of its parts. */
export const MERGES = [
  ["G_MERGE_VALUES", 0, 1],
  ["G_UNMERGE_VALUES", 1, 0],
] as const;
