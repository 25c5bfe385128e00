import type { Instruction } from "./instruction.ts";

/** The instruction is edited, or it moves, or a register that it names gets another type, class or bank. */
export type ChangeCause = "instruction" | "position" | "register";

/** Hears of every mutation of the instructions in a function: the model offers no silent way. */
export interface Observer {
  /** It is now in a block, with its operands. */
  created(instruction: Instruction): void;
  /** It is still in its block. */
  erasing(instruction: Instruction): void;
  /** `changed` follows, once. */
  changing(instruction: Instruction, cause: ChangeCause): void;
  changed(instruction: Instruction, cause: ChangeCause): void;
}
