import type { Instruction } from "./instruction.ts";

/** The instruction is edited, or it moves, or a register that it names gets another type, class or bank. */
export type ChangeCause = "instruction" | "position" | "register";

/** Is told of every change to the instructions of a function. No way of editing them bypasses it. */
export interface Observer {
  /** It is now in a block, with its operands. */
  created(instruction: Instruction): void;
  /** It is still in its block. */
  erasing(instruction: Instruction): void;
  /** `changed` follows, once. */
  changing(instruction: Instruction, cause: ChangeCause): void;
  changed(instruction: Instruction, cause: ChangeCause): void;
}

/** Passes on what it hears, in the order that the observers were added. */
export class Observers implements Observer {
  /** Replaced on deletion, which may come while they are being told. */
  #all: Observer[] = [];

  get size(): number {
    return this.#all.length;
  }

  add(observer: Observer): void {
    if (!this.#all.includes(observer)) this.#all.push(observer);
  }

  delete(observer: Observer): void {
    this.#all = this.#all.filter((each) => each !== observer);
  }

  created(instruction: Instruction): void {
    for (const observer of this.#all) observer.created(instruction);
  }

  erasing(instruction: Instruction): void {
    for (const observer of this.#all) observer.erasing(instruction);
  }

  changing(instruction: Instruction, cause: ChangeCause): void {
    for (const observer of this.#all) observer.changing(instruction, cause);
  }

  changed(instruction: Instruction, cause: ChangeCause): void {
    for (const observer of this.#all) observer.changed(instruction, cause);
  }
}
