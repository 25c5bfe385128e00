import type { Family } from "../family.ts";
import { ATOMICS } from "./atomics.ts";
import { BLOCKS } from "./blocks.ts";
import { LOADS } from "./loads.ts";
import { POINTERS } from "./pointers.ts";
import { STACK } from "./stack.ts";
import { STORES } from "./stores.ts";

export const MEMORY_FAMILIES: readonly Family[] = [ATOMICS, BLOCKS, LOADS, POINTERS, STACK, STORES];
