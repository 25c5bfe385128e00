import type { Instruction } from "./instruction.ts";

/** Either the instruction itself is edited, or the type, class or bank of a register that it names. */
export type ChangeCause = "instruction" | "register";

/** Hears of every mutation of the instructions in a function: the model offers no silent way. */
export interface Observer {
  /** It is now in a block, with its operands. */
  created(instruction: Instruction): void;
  /** It is still in its block. */
  erasing(instruction: Instruction): void;
  /** `changed` follows, once. Moving an instruction counts as a change. */
  changing(instruction: Instruction, cause: ChangeCause): void;
  changed(instruction: Instruction, cause: ChangeCause): void;
}
