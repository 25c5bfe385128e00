// The properties that follow from a function's body.
import { InputError } from "../../../support/diagnostics.ts";
import type { MachineFunction, Property } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { isVirtual } from "../registers.ts";

/** The input may deny a property that holds, but not claim one that does not. */
export function deriveProperties(fn: MachineFunction, denied: readonly Property[]): void {
  const refuse = (conflict: string): never => {
    throw new InputError(`${fn.name} has explicit property ${conflict}`, fn.range);
  };
  const derive = (property: Property, holds: boolean, conflict: string): void => {
    if (!holds && fn.properties.has(property)) refuse(conflict);
    if (holds && !denied.includes(property)) fn.properties.add(property);
  };

  const instructions = fn.blocks.flatMap((block) => block.instructions());
  derive("noPhis", !instructions.some(({ isPhi }) => isPhi), "NoPhi, but contains at least one PHI");
  derive("isSSA", instructions.every(isInSsaForm), "IsSSA, but is not valid SSA");
  derive("noVRegs", fn.registers.count === 0, "NoVRegs, but contains virtual registers");
  if (instructions.some(({ opcode }) => opcode === "FAKE_USE")) {
    if (denied.includes("hasFakeUses")) refuse("hasFakeUses=false, but contains fake uses");
    fn.properties.add("hasFakeUses");
  }
  if (areTiedOperandsRewritten(instructions)) fn.properties.add("tiedOperandsRewritten");
}

/** It is the only definition of each virtual register that it defines, and defines all of it. */
function isInSsaForm({ operands, fn }: Instruction): boolean {
  return operands.every((operand) => {
    if (operand.kind !== "register" || !operand.isDef || !isVirtual(operand.register)) return true;
    return operand.subRegister === 0 && fn.registers.defCount(operand.register) === 1;
  });
}

/** There are tied uses, and each names the register of its definition. */
function areTiedOperandsRewritten(instructions: readonly Instruction[]): boolean {
  let hasTies = false;
  for (const instruction of instructions) {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const use = operands[index];
      if (use.kind !== "register") continue;
      const tied = instruction.tiedDef(index);
      const def = tied === undefined ? undefined : operands.at(tied);
      if (def?.kind !== "register") continue;
      if (def.register !== use.register) return false;
      hasTies = true;
    }
  }
  return hasTies;
}
