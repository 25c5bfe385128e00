// Passes and hooks are written for `s32`. While one runs on a typed function, the kinds are kept here instead.
import type { Opcode } from "../../target/opcode-names.ts";
import type { Type } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { MemoryOperand } from "../memory.ts";
import type { Operand } from "../operands.ts";
import { type Register, virtualRegister } from "../registers.ts";
import { otherFormatIn } from "./roles.ts";

/** An instruction as the pass found it. */
export interface Original {
  readonly opcode: Opcode;
  readonly operands: readonly Operand[];
  /** By operand. */
  readonly types: readonly (Type | undefined)[];
  readonly otherFormat: Type | undefined;
}

const hasKind = (type: Type | undefined): boolean => type !== undefined && type.numberKind !== "any";

export function isTyped({ registers, blocks }: MachineFunction): boolean {
  for (let index = 0; index < registers.count; index++) {
    if (hasKind(registers.typeOf(virtualRegister(index)))) return true;
  }
  for (const block of blocks) {
    for (let at = block.first; at; at = at.next) for (const { type } of at.memory) if (hasKind(type)) return true;
  }
  return false;
}

/** `i32` to `f32`, which is a copy once the kinds are gone. */
export function changesOnlyKind(instruction: Instruction): boolean {
  if (instruction.opcode !== "G_BITCAST") return false;
  const [to, from] = [0, 1].map((index) => instruction.fn.registers.typeOf(instruction.register(index)));
  return to?.untyped === from?.untyped;
}

export class HiddenKinds {
  readonly fn: MachineFunction;
  /** Of the registers that the pass found. */
  readonly types = new Map<Register, Type>();
  readonly originals = new Map<Instruction, Original>();
  /** From what the pass sees to what it found. */
  readonly accesses = new Map<MemoryOperand, MemoryOperand>();

  /** Takes the kinds off the function. */
  constructor(fn: MachineFunction, keepsBitcasts: boolean) {
    const { registers } = fn;
    this.fn = fn;
    for (const block of fn.blocks) {
      for (let at = block.first; at; at = at.next) {
        this.#record(at);
        if (!keepsBitcasts && changesOnlyKind(at)) at.setOpcode("COPY");
      }
    }
    for (let index = 0; index < registers.count; index++) {
      const register = virtualRegister(index);
      const type = registers.typeOf(register);
      if (!type) continue;
      this.types.set(register, type);
      registers.setType(register, type.untyped);
    }
  }

  /** The operand's type with its kind, where the input tells it. */
  typeAt(instruction: Instruction, index: number): Type | undefined {
    const operand: Operand | undefined = instruction.operands[index];
    if (operand?.kind !== "register") return undefined;
    const type = this.fn.registers.typeOf(operand.register);
    const own = this.types.get(operand.register);
    return this.statedAt(instruction, index) ?? (own?.untyped === type ? own : type);
  }

  /** The type that the operand had, if the instruction still does the same to a value of that shape. */
  statedAt(instruction: Instruction, index: number): Type | undefined {
    const stated = this.#unchanged(instruction)?.types[index];
    const operand = instruction.operands[index];
    return operand.kind === "register" && stated?.untyped === this.fn.registers.typeOf(operand.register)
      ? stated
      : undefined;
  }

  /** See `otherFormatIn`. What a pass builds computes in IEEE formats. */
  otherFormatOf(instruction: Instruction): Type | undefined {
    return this.#unchanged(instruction)?.otherFormat;
  }

  #unchanged(instruction: Instruction): Original | undefined {
    const original = this.originals.get(instruction);
    return original?.opcode === instruction.opcode ? original : undefined;
  }

  #record(instruction: Instruction): void {
    const { opcode, operands, memory } = instruction;
    const { registers } = this.fn;
    const types = operands.map((each) => (each.kind === "register" ? registers.typeOf(each.register) : undefined));
    this.originals.set(instruction, { opcode, operands, types, otherFormat: otherFormatIn(instruction) });
    if (memory.length === 0) return;
    const untyped = memory.map((access) => ({ ...access, type: access.type?.untyped }));
    for (const [at, access] of untyped.entries()) this.accesses.set(access, memory[at]);
    instruction.setMemory(untyped);
  }
}
