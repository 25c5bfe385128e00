import type { Family } from "../family.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { COMPARISONS } from "./comparisons.ts";
import { MEMORY } from "./memory.ts";

export const LIBCALL_FAMILIES: readonly Family[] = [ARITHMETIC, COMPARISONS, MEMORY];
