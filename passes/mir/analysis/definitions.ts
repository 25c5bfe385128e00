// Where values come from.
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { isVirtual, type Register } from "../registers.ts";

/** Copies that also state something about the value. */
export function isHint(opcode: string): boolean {
  return opcode === "G_ASSERT_SEXT" || opcode === "G_ASSERT_ZEXT" || opcode === "G_ASSERT_ALIGN";
}

/** Absent for a physical register. */
export function definitionOf(fn: MachineFunction, register: Register): Instruction | undefined {
  return isVirtual(register) ? fn.registers.def(register) : undefined;
}

/** The register that this one is a copy of, through any copies and hints between registers that have types. */
export function skipCopies(fn: MachineFunction, register: Register, reach: number = fn.registers.count): Register {
  let current = register;
  // The bound ends a ring of copies, which unreachable code may hold.
  for (let steps = reach; steps > 0; steps--) {
    const definition = definitionOf(fn, current);
    if (!definition || (definition.opcode !== "COPY" && !isHint(definition.opcode))) break;
    const source = definition.register(1);
    if (!fn.registers.typeOf(source)) break;
    current = source;
  }
  return current;
}

export function definitionThroughCopies(fn: MachineFunction, register: Register): Instruction | undefined {
  return definitionOf(fn, skipCopies(fn, register));
}

/** The definition through copies, if it has this opcode. */
export function definedBy(fn: MachineFunction, register: Register, opcode: string): Instruction | undefined {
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
  for (let index = start; index < Math.min(end, operands.length); index++) {
    const operand = operands[index];
    if (operand.kind === "register") registers.push(operand.register);
  }
  return registers;
}

/** Which result of its definition a register is. */
export function resultIndex(definition: Instruction, register: Register): number {
  return definition.operands.findIndex((operand) => operand.kind === "register" && operand.register === register);
}
