import type { Family } from "../family.ts";

export const FLOAT_FAMILIES: readonly Family[] = [];
