// What a target's hooks may ask and do while the banks of one function are chosen.

import { InputError } from "../../support/diagnostics.ts";
import { definitionOf } from "../mir/analysis/definitions.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { def, type Operand } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";
import { bankOf } from "../rules/matcher/values.ts";
import type { RegisterBank } from "../target/data.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Type } from "../target/types.ts";
import { NEIGHBOURS_CONSULTED } from "./limits.ts";

export class Assignment {
  readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  /** Of an operand that has one. */
  typeAt(instruction: Instruction, index: number): Type {
    return this.fn.registers.typeOf(instruction.register(index))!;
  }

  /** The name of the operand's bank so far, or of its class's. */
  bankAt(instruction: Instruction, index: number): string | undefined {
    return bankOf(this.fn, instruction.register(index))?.name;
  }

  /** Whether the operand's definition passes the test. */
  definedBy(instruction: Instruction, index: number, test: (definition: Instruction) => boolean): boolean {
    const definition = definitionOf(this.fn, instruction.register(index));
    return definition !== undefined && test(definition);
  }

  /** Whether a user of the first result passes the test. */
  usedBy(instruction: Instruction, test: (user: Instruction) => boolean): boolean {
    let left = instruction.isPhi ? NEIGHBOURS_CONSULTED : Infinity;
    for (const site of this.fn.registers.uses(instruction.register(0))) {
      if (left-- === 0) break;
      if (test(site.instruction)) return true;
    }
    return false;
  }

  /** Whether the definition of one of a phi's inputs passes the test. */
  fedBy(phi: Instruction, test: (definition: Instruction) => boolean): boolean {
    const end = Math.min(phi.operands.length, 2 * NEIGHBOURS_CONSULTED);
    for (let index = 1; index < end; index += 2) if (this.definedBy(phi, index, test)) return true;
    return false;
  }

  bank(name: string): RegisterBank {
    const { description, range } = this.fn;
    const bank = description.banks.find((candidate) => candidate.name === name);
    if (!bank) throw new InputError(`the description of ${description.name} has no register bank '${name}'`, range);
    return bank;
  }

  /** Adds an instruction ahead of `place`, and returns its result. */
  emit(place: Instruction, opcode: Opcode, result: { type: Type; bank: string }, source: Operand): Register {
    const register = this.fn.registers.create({ type: result.type, bank: this.bank(result.bank) });
    place.block!.insert(this.fn.create(opcode, [def(register), source]), place);
    return register;
  }
}
