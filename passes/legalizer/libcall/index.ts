import type { Family } from "../family.ts";

export const LIBCALL_FAMILIES: readonly Family[] = [];
