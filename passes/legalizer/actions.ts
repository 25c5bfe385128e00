// Finds the shared code for an action on an opcode.

import { type Opcode, opcodesIn } from "../target/opcode-names.ts";
import type { Family, Handler, SharedAction } from "./family.ts";
import { FLOAT_FAMILIES } from "./float/index.ts";
import { INTEGER_FAMILIES } from "./integer/index.ts";
import { LIBCALL_FAMILIES } from "./libcall/index.ts";
import { MEMORY_FAMILIES } from "./memory/index.ts";
import { VECTOR_FAMILIES } from "./vector/index.ts";

function index(families: readonly Family[]): ReadonlyMap<string, ReadonlyMap<string, Handler>> {
  const byAction = new Map<string, Map<string, Handler>>();
  for (const [action, rows] of families.flatMap((family) => Object.entries(family))) {
    const handlers = byAction.get(action) ?? new Map<string, Handler>();
    byAction.set(action, handlers);
    for (const [opcodes, handler] of Object.entries(rows)) {
      for (const opcode of opcodesIn(opcodes)) {
        if (handlers.has(opcode)) throw new Error(`two families say how to ${action} ${opcode}`);
        handlers.set(opcode, handler);
      }
    }
  }
  return byAction;
}

const HANDLERS = index([
  ...INTEGER_FAMILIES,
  ...MEMORY_FAMILIES,
  ...VECTOR_FAMILIES,
  ...FLOAT_FAMILIES,
  ...LIBCALL_FAMILIES,
]);

export function handlerOf(action: SharedAction, opcode: Opcode): Handler | undefined {
  return HANDLERS.get(action)?.get(opcode);
}
