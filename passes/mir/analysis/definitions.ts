// Where values come from.

import type { Opcode } from "../../target/opcode-names.ts";
import { hasTrait } from "../../target/opcodes.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Operand } from "../operands.ts";
import { isVirtual, type Register } from "../registers.ts";

/** Copies that also state something about the value. */
export function isHint(opcode: Opcode): boolean {
  return hasTrait(opcode, "hint");
}

/** Absent for a physical register. */
export function definitionOf(fn: MachineFunction, register: Register): Instruction | undefined {
  return isVirtual(register) ? fn.registers.def(register) : undefined;
}

function isPlainCopy(instruction: Instruction | undefined): instruction is Instruction {
  if (instruction?.opcode !== "COPY" || !instruction.block) return false;
  const { registers } = instruction.fn;
  const { register, subRegister } = instruction.operand(1, "register");
  if (!isVirtual(register)) return false;
  const type = registers.typeOf(register);
  return !subRegister && type !== undefined && type === registers.typeOf(instruction.register(0));
}

/** From a copy in a long chain to one near its top. Passes preserve values, so an entry is good until that one is erased. */
const shortcuts = new WeakMap<Instruction, Instruction>();
const LONG_CHAIN = 32;

/** Follows copies between registers of one type. Asking about every link of a chain takes linear time in all. */
export function originOf(fn: MachineFunction, register: Register): Register {
  let copy = definitionOf(fn, register);
  if (!isPlainCopy(copy)) return register;
  const path: Instruction[] = [];
  // The bound ends a ring of copies, which unreachable code may hold.
  while (isPlainCopy(copy) && path.length < fn.registers.count) {
    path.push(copy);
    const far = shortcuts.get(copy);
    copy = isPlainCopy(far) ? far : definitionOf(fn, copy.register(1));
  }
  const top = path.pop()!;
  if (path.length > LONG_CHAIN) for (const link of path) shortcuts.set(link, top);
  return top.register(1);
}

export function isCopyOrHint(instruction: Instruction | undefined): boolean {
  return instruction !== undefined && (instruction.opcode === "COPY" || isHint(instruction.opcode));
}

/** The register that this one is a copy of, through any copies and hints between registers that have types. */
export function skipCopies(fn: MachineFunction, register: Register, reach?: number): Register {
  if (!isCopyOrHint(definitionOf(fn, register))) return register;
  let current = reach === undefined ? originOf(fn, register) : register;
  for (let steps = reach ?? fn.registers.count; steps > 0; steps--) {
    const definition = definitionOf(fn, current);
    if (!definition || !isCopyOrHint(definition)) break;
    const source = definition.register(1);
    if (!fn.registers.typeOf(source)) break;
    current = source;
  }
  return current;
}

export function definitionThroughCopies(fn: MachineFunction, register: Register): Instruction | undefined {
  const definition = definitionOf(fn, register);
  return isCopyOrHint(definition) ? definitionOf(fn, skipCopies(fn, register)) : definition;
}

/** The definition through copies, if it has this opcode. */
export function definedBy(fn: MachineFunction, register: Register, opcode: Opcode): Instruction | undefined {
  const definition = definitionThroughCopies(fn, register);
  return definition?.opcode === opcode ? definition : undefined;
}

/** The registers among the explicit operands, definitions first. */
export function registersOf(instruction: Instruction): Register[] {
  return registersBetween(instruction, 0, instruction.explicitCount);
}

export function resultsOf(instruction: Instruction): Register[] {
  return registersBetween(instruction, 0, instruction.defCount);
}

export function sourcesOf(instruction: Instruction): Register[] {
  return registersBetween(instruction, instruction.defCount, instruction.explicitCount);
}

function registersBetween({ operands }: Instruction, start: number, end: number): Register[] {
  const registers = [];
  for (let index = start; index < end && index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === "register") registers.push(operand.register);
  }
  return registers;
}

/** Which result of its definition a register is. */
export function resultIndex(definition: Instruction, register: Register): number {
  const isIt = (operand: Operand | undefined): boolean => operand?.kind === "register" && operand.register === register;
  // The results of a wide unmerge are made in a row, which spares a search for each of them.
  const guess = register - definition.register(0);
  return isIt(definition.operands[guess]) ? guess : definition.operands.findIndex(isIt);
}
