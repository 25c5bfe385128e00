import type { Family } from "../family.ts";

export const VECTOR_FAMILIES: readonly Family[] = [];
