// Instructions that nothing needs.
import { Flag } from "../flags.ts";
import type { Instruction } from "../instruction.ts";
import { isVirtual, NO_REGISTER } from "../registers.ts";
import { definitionOf } from "./definitions.ts";

// biome-ignore format: markers, then labels
const PINNED = new Set([
  "LOCAL_ESCAPE", "FAKE_USE", "LIFETIME_START", "LIFETIME_END", "INLINEASM", "INLINEASM_BR",
  "EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL", "CFI_INSTRUCTION", "JUMP_TABLE_DEBUG_INFO",
]);

/** Whether it accesses memory in a way whose order others may observe. With no memory operand, it may. */
function hasOrderedAccess({ memory }: Instruction): boolean {
  return (
    memory.length === 0 ||
    memory.some(({ isVolatile, ordering }) => isVolatile || (ordering ?? "unordered") !== "unordered")
  );
}

/** Whether it does anything but define registers. */
export function hasEffects(instruction: Instruction): boolean {
  if (instruction.isPhi) return false;
  const { flags } = instruction.descriptor;
  if (flags.mayStore || flags.isCall || flags.isTerminator || flags.hasSideEffects) return true;
  if (flags.mayLoad && hasOrderedAccess(instruction)) return true;
  if (flags.mayRaiseFPException && !(instruction.flags & Flag.NoFPExcept)) return true;
  return instruction.isDebug || PINNED.has(instruction.opcode);
}

/** It has no effects, and only debug instructions read its results. */
export function isTriviallyDead(instruction: Instruction): boolean {
  const { registers } = instruction.fn;
  for (const operand of instruction.operands) {
    if (operand.kind !== "register" || !operand.isDef || operand.register === NO_REGISTER) continue;
    if (!isVirtual(operand.register) || registers.useCount(operand.register) > 0) return false;
  }
  return !hasEffects(instruction);
}

/** Erases the instruction, then whatever only it kept alive. */
export function eraseWithDeadInputs(instruction: Instruction): void {
  const pending = [instruction];
  for (const next of pending) {
    if (!next.block || (next !== instruction && !isTriviallyDead(next))) continue;
    next.erase();
    for (const operand of next.operands) {
      const input = operand.kind === "register" && !operand.isDef && definitionOf(next.fn, operand.register);
      if (input) pending.push(input);
    }
  }
}
