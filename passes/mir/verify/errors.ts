// What the verifier has found, in the form of LLVM's reports.

import type { Type } from "../../target/types.ts";
import type { Block } from "../block.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { MAX_REPORTED_ERRORS } from "../limits.ts";
import { dumpFunction, dumpInstruction } from "../print/dump.ts";
import { showBlock, showOperand } from "../print/operands.ts";

export interface OperandDetails {
  /** Printed with the operand. */
  readonly type?: Type;
  readonly detail?: string;
}

export interface Problem {
  readonly message: string;
  readonly instruction: Instruction;
}

/** A `detail` is a line that follows the place. */
export class ErrorReporter {
  readonly fn: MachineFunction;
  count: number = 0;
  /** The first that is at an instruction. */
  first: Problem | undefined;
  readonly #entries: string[] = [];

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  inFunction(message: string, detail?: string): void {
    this.#add(message, () => [detail]);
  }

  inBlock(block: Block, message: string, detail?: string): void {
    this.#add(message, () => [blockLine(block), detail]);
  }

  at(instruction: Instruction, message: string, detail?: string): void {
    this.first ??= { message, instruction };
    this.#add(message, () => [...instructionLines(instruction), detail]);
  }

  atOperand(instruction: Instruction, index: number, message: string, { type, detail }: OperandDetails = {}): void {
    this.first ??= { message, instruction };
    this.#add(message, () => {
      const tie = instruction.tiedDef(index) === undefined ? "" : "(tied-def 0)";
      const operand = showOperand(this.fn, instruction.operands[index]) + tie + (type ? `(${type.name})` : "");
      return [...instructionLines(instruction), `- operand ${index}:   ${operand}`, detail];
    });
  }

  /** The whole function, then each finding. Empty if there is none. */
  report(banner: string | undefined): string {
    if (this.count === 0) return "";
    const hidden = this.count - this.#entries.length;
    const rest = hidden > 0 ? `\n${hidden} more are not shown.\n` : "";
    return `\n${banner ? `# ${banner}\n` : ""}${dumpFunction(this.fn)}${this.#entries.join("\n")}${rest}`;
  }

  #add(message: string, place: () => (string | undefined)[]): void {
    if (++this.count > MAX_REPORTED_ERRORS) return;
    const lines = [`*** Bad machine code: ${message} ***`, `- function:    ${this.fn.name}`, ...place()];
    this.#entries.push(`${lines.filter(Boolean).join("\n")}\n`);
  }
}

/** LLVM prints the block's address, which checks match as a hexadecimal number. */
function blockLine(block: Block): string {
  const name = block.attributes.irBlock?.name;
  return `- basic block: ${showBlock(block)} ${typeof name === "string" ? name : ""} (0x${block.number.toString(16)})`;
}

function instructionLines(instruction: Instruction): string[] {
  return [blockLine(instruction.block!), `- instruction: ${dumpInstruction(instruction)}`];
}
