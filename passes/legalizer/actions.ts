// Finds the shared code for an action on an opcode.
import { type Opcode, opcodesIn } from "../target/opcode-names.ts";
import type { Handler, SharedAction } from "./family.ts";
import { FLOAT_ARITHMETIC } from "./float/arithmetic.ts";
import { FLOAT_CLASSES } from "./float/classes.ts";
import { FLOAT_CONSTANTS } from "./float/constants.ts";
import { FROM_INTEGER } from "./float/from-integer.ts";
import { PRECISION } from "./float/precision.ts";
import { ROUNDING } from "./float/rounding.ts";
import { SIGNS } from "./float/signs.ts";
import { TO_INTEGER } from "./float/to-integer.ts";
import { ARITHMETIC } from "./integer/arithmetic.ts";
import { BIT_COUNTS } from "./integer/bit-counts.ts";
import { BIT_FIELDS } from "./integer/bit-fields.ts";
import { BIT_ORDER } from "./integer/bit-order.ts";
import { CASTS } from "./integer/casts.ts";
import { CHOICES } from "./integer/choices.ts";
import { COMPARISONS } from "./integer/comparisons.ts";
import { MERGES } from "./integer/merges.ts";
import { OVERFLOW } from "./integer/overflow.ts";
import { ROTATES } from "./integer/rotates.ts";
import { SATURATING } from "./integer/saturating.ts";
import { SHIFTS } from "./integer/shifts.ts";
import { VALUES } from "./integer/values.ts";
import { ARITHMETIC_CALLS } from "./libcall/arithmetic.ts";
import { COMPARISON_CALLS } from "./libcall/comparisons.ts";
import { MEMORY_CALLS } from "./libcall/memory.ts";
import { ATOMICS } from "./memory/atomics.ts";
import { BLOCKS } from "./memory/blocks.ts";
import { LOADS } from "./memory/loads.ts";
import { POINTERS } from "./memory/pointers.ts";
import { STACK } from "./memory/stack.ts";
import { STORES } from "./memory/stores.ts";
import { VECTOR_ACCESSES } from "./vector/accesses.ts";
import { BUILDING } from "./vector/building.ts";
import { VECTOR_CASTS } from "./vector/casts.ts";
import { COMPRESS } from "./vector/compress.ts";
import { ELEMENTS } from "./vector/elements.ts";
import { LANEWISE } from "./vector/lanewise.ts";
import { REDUCTIONS } from "./vector/reductions.ts";
import { SCALABLE } from "./vector/scalable.ts";
import { SHUFFLES } from "./vector/shuffles.ts";

// biome-ignore format: the families of a folder share lines
const FAMILIES = [
  ARITHMETIC, BIT_COUNTS, BIT_FIELDS, BIT_ORDER, CASTS, CHOICES, COMPARISONS,
  MERGES, OVERFLOW, ROTATES, SATURATING, SHIFTS, VALUES,
  ATOMICS, BLOCKS, LOADS, POINTERS, STACK, STORES,
  VECTOR_ACCESSES, BUILDING, VECTOR_CASTS, COMPRESS, ELEMENTS, LANEWISE, REDUCTIONS, SCALABLE, SHUFFLES,
  FLOAT_ARITHMETIC, FLOAT_CLASSES, FLOAT_CONSTANTS, FROM_INTEGER, PRECISION, ROUNDING, SIGNS, TO_INTEGER,
  ARITHMETIC_CALLS, COMPARISON_CALLS, MEMORY_CALLS,
];

const HANDLERS = new Map<string, Map<Opcode, Handler>>();
for (const [action, rows] of FAMILIES.flatMap((family) => Object.entries(family))) {
  const handlers = HANDLERS.get(action) ?? new Map<Opcode, Handler>();
  HANDLERS.set(action, handlers);
  for (const [opcodes, handler] of Object.entries(rows)) {
    for (const opcode of opcodesIn(opcodes)) {
      if (handlers.has(opcode)) throw new Error(`two families say how to ${action} ${opcode}`);
      handlers.set(opcode, handler);
    }
  }
}

export function handlerOf(action: SharedAction, opcode: Opcode): Handler | undefined {
  return HANDLERS.get(action)?.get(opcode);
}
