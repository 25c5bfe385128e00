// A test does not record that llc gave up on a function, so its old checks have to tell.

import { VARIABLE } from "../checks/patterns.ts";
import { instructionIn } from "./hand-written.ts";

/** A generic instruction's opcode, banks and types. */
function shapeOf(pattern: string): string[] {
  const instruction = instructionIn(pattern);
  if (!instruction?.opcode.startsWith("G_")) return [];
  const types = pattern.replace(VARIABLE, "%0").match(/(?<=%[\w.]+)(?::\w+)?\([^()]*\)/g) ?? [];
  return [[instruction.opcode, ...types].join(" ")];
}

/** llc leaves the instruction that it fails on generic. If the old checks have all that it leaves, it failed then too. */
export function failedBefore(oldPatterns: readonly string[], newPatterns: readonly string[]): boolean {
  const known = new Set(oldPatterns.flatMap(shapeOf));
  const left = newPatterns.flatMap(shapeOf);
  return left.length > 0 && left.every((shape) => known.has(shape));
}
