// The properties that follow from a function's body.
import { InputError } from "../../../support/diagnostics.ts";
import type { MachineFunction, Property } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { isVirtual, virtualRegister } from "../registers.ts";

/** Few instructions bear on the properties, but for the registers that they define. */
export function bearsOnProperties(instruction: Instruction): boolean {
  const { operands, isDebug, opcode } = instruction;
  if (isDebug || instruction.isPhi || opcode === "FAKE_USE") return true;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== "register") continue;
    if (operand.isDef ? operand.subRegister !== 0 : instruction.tiedDef(index) !== undefined) return true;
  }
  return false;
}

/** `bearing` are the instructions that bear on them. The input may deny a property that holds, but not claim one that does not. */
export function deriveProperties(
  fn: MachineFunction,
  bearing: readonly Instruction[],
  denied: readonly Property[],
): void {
  const { registers, properties } = fn;
  const { count } = registers;
  const found = bearing.length > 0 ? survey(bearing) : NOTHING_FOUND;
  let isDefinedOnce = found.isDefinedOnce;
  for (let index = 0; index < count; index++) isDefinedOnce &&= registers.defCount(virtualRegister(index)) <= 1;
  derive(fn, denied, "noPhis", !found.hasPhis, "NoPhi, but contains at least one PHI");
  derive(fn, denied, "isSSA", isDefinedOnce, "IsSSA, but is not valid SSA");
  derive(fn, denied, "noVRegs", count === 0, "NoVRegs, but contains virtual registers");
  if (found.hasFakeUses) {
    if (denied.includes("hasFakeUses")) refuse(fn, "hasFakeUses=false, but contains fake uses");
    properties.add("hasFakeUses");
  }
  if (found.ties > 0 && found.ties === found.sharedTies) properties.add("tiedOperandsRewritten");
}

function derive(
  fn: MachineFunction,
  denied: readonly Property[],
  property: Property,
  holds: boolean,
  conflict: string,
): void {
  if (!holds) {
    if (fn.properties.has(property)) refuse(fn, conflict);
  } else if (!denied.includes(property)) fn.properties.add(property);
}

function refuse(fn: MachineFunction, conflict: string): never {
  throw new InputError(`${fn.name} has explicit property ${conflict}`, fn.range);
}

const NOTHING_FOUND = {
  hasPhis: false,
  hasFakeUses: false,
  isDefinedOnce: true,
  /** Uses that are tied to a definition, and those of them that name its register. */
  ties: 0,
  sharedTies: 0,
};

function survey(instructions: readonly Instruction[]): typeof NOTHING_FOUND {
  const found = { ...NOTHING_FOUND };
  for (const instruction of instructions) {
    const { operands, fn } = instruction;
    found.hasPhis ||= instruction.isPhi;
    found.hasFakeUses ||= instruction.opcode === "FAKE_USE";
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== "register") continue;
      if (operand.isDef && isVirtual(operand.register)) {
        found.isDefinedOnce &&= operand.subRegister === 0 && fn.registers.defCount(operand.register) === 1;
      }
      const tied = instruction.tiedDef(index);
      const def = tied === undefined ? undefined : operands.at(tied);
      if (def?.kind !== "register") continue;
      found.ties++;
      if (def.register === operand.register) found.sharedTies++;
    }
  }
  return found;
}
