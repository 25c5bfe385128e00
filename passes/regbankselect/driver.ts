// Gives each instruction the one mapping that the target prefers. Definitions come first, and uses copy what they must.

import { isHint } from "../mir/analysis/definitions.ts";
import { postOrder } from "../mir/control-flow.ts";
import type { MachineFunction } from "../mir/function.ts";
import { isInlineAsm } from "../mir/inline-asm.ts";
import type { Instruction } from "../mir/instruction.ts";
import { type PassContext, PassFailure } from "../mir/pass.ts";
import { showInstruction } from "../mir/print/instruction.ts";
import { bankOf } from "../rules/matcher/values.ts";
import { inMode, type RegisterBank } from "../target/data.ts";
import { byOpcode, type OpcodeRecord } from "../target/opcode-names.ts";
import { Assignment } from "./assignment.ts";
import type { Mapper, TargetBanks } from "./hooks.ts";
import { repair } from "./repair.ts";

/** The registers of these have classes, or are left to whatever else names them. */
function isSelected({ isGeneric, descriptor, opcode }: Instruction): boolean {
  if (isGeneric) return false;
  return descriptor.namespace !== "TargetOpcode" || opcode === "IMPLICIT_DEF" || isInlineAsm(opcode);
}

function unmappable(instruction: Instruction, reason: string): PassFailure {
  return new PassFailure("unable to map instruction", instruction, [reason]);
}

export class BankSelector {
  readonly #target: TargetBanks;
  readonly #mappers: OpcodeRecord<Mapper>;
  readonly #debug: PassContext["debug"];

  constructor(target: TargetBanks, debug: PassContext["debug"]) {
    this.#target = target;
    this.#mappers = byOpcode({ ...target.mappers } as Record<string, Mapper>);
    this.#debug = debug;
  }

  run(fn: MachineFunction): void {
    if (fn.blocks.length === 0) return;
    this.#debug?.(`Assign register banks for: ${fn.name}`);
    const assignment = new Assignment(fn);
    // Unreachable blocks come last: the verifier wants banks there too.
    for (const block of new Set([...postOrder(fn.blocks[0]).reverse(), ...fn.blocks])) {
      for (const instruction of block.instructions()) {
        if (isSelected(instruction)) continue;
        this.#map(assignment, instruction);
        this.#debug?.(`Assign: ${showInstruction(instruction)}`);
      }
    }
  }

  #map(assignment: Assignment, instruction: Instruction): void {
    const { registers } = assignment.fn;
    const inherited = this.#inheritedBank(instruction);
    if (inherited) {
      if (isHint(instruction.opcode)) registers.setBank(instruction.register(0), inherited);
      else if (registers.typeOf(instruction.register(0))) this.#put(instruction, 0, inherited);
      return;
    }
    const mapping = this.#mappers[instruction.opcode]?.(assignment, instruction);
    const operands = instruction.opcode === "COPY" ? instruction.operands.slice(0, 1) : instruction.operands;
    for (const [index, operand] of operands.entries()) {
      const type = operand.kind === "register" && registers.typeOf(operand.register);
      if (!type) continue;
      const name = mapping?.banks?.[index] ?? this.#target.usualBank(assignment, type, instruction);
      if (name !== undefined) this.#put(instruction, index, assignment.bank(name));
      else if (!instruction.isDebug)
        throw unmappable(instruction, `operand ${index} is ${type.name}, which no bank holds`);
    }
    mapping?.finish?.();
  }

  /** An instruction that only passes a value on takes the first bank that it finds among its operands. */
  #inheritedBank(instruction: Instruction): RegisterBank | undefined {
    const { fn, opcode, operands } = instruction;
    if (isHint(opcode)) return bankOf(fn, instruction.register(1));
    if (opcode === "COPY") {
      const isGeneric = [0, 1].every((index) => fn.registers.typeOf(instruction.register(index)));
      if (isGeneric && this.#target.mapsGenericCopies) return undefined;
    } else if (!instruction.isPhi && opcode !== "REG_SEQUENCE") return undefined;
    for (const operand of operands) {
      const bank = operand.kind === "register" && bankOf(fn, operand.register);
      if (bank) return bank;
    }
    return undefined;
  }

  #put(instruction: Instruction, index: number, bank: RegisterBank): void {
    const { fn } = instruction;
    const register = instruction.register(index);
    const current = bankOf(fn, register);
    if (current === bank || (current && instruction.isDebug)) return;
    const type = fn.registers.typeOf(register)!;
    const room = inMode(bank.size, fn.subtarget.hardwareMode);
    // A debug value may still name a wide register that the legalizer has split.
    if (type.bits > room && !type.scalable && !instruction.isDebug) {
      throw unmappable(instruction, `operand ${index} is ${type.name}, and bank ${bank.name} holds ${room} bits`);
    }
    if (!current) return fn.registers.setBank(register, bank);
    const copy = repair(instruction, index, bank);
    if (!copy) throw unmappable(instruction, `operand ${index} would need a copy after the end of its block`);
    this.#debug?.(`Repair: ${showInstruction(copy)}`);
  }
}
