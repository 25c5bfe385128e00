import type { Instruction } from "../instruction.ts";

/** One instruction as LLVM shows it in messages and traces, without a newline. */
export function showInstruction(instruction: Instruction): string {
  return instruction.opcode;
}
