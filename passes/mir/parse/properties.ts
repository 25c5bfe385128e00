// The properties that follow from a function's body.
import { InputError } from "../../../support/diagnostics.ts";
import type { MachineFunction, Property } from "../function.ts";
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

  const seen = survey(fn);
  derive("noPhis", !seen.phi, "NoPhi, but contains at least one PHI");
  derive("isSSA", !seen.nonSsaDef, "IsSSA, but is not valid SSA");
  derive("noVRegs", fn.registers.count === 0, "NoVRegs, but contains virtual registers");
  if (seen.fakeUse) {
    if (denied.includes("hasFakeUses")) refuse("hasFakeUses=false, but contains fake uses");
    fn.properties.add("hasFakeUses");
  }
  if (seen.rewrittenTie && !seen.otherTie) fn.properties.add("tiedOperandsRewritten");
}

function survey({ blocks, registers }: MachineFunction) {
  const seen = {
    phi: false,
    fakeUse: false,
    /** One of several definitions of a virtual register, or of a part of one. */
    nonSsaDef: false,
    /** A tied use that names the register of its definition, and one that does not. */
    rewrittenTie: false,
    otherTie: false,
  };
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { operands } = instruction;
      seen.phi ||= instruction.isPhi;
      seen.fakeUse ||= instruction.opcode === "FAKE_USE";
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        if (operand.kind !== "register") continue;
        const { register, isDef, subRegister } = operand;
        if (isDef && isVirtual(register)) seen.nonSsaDef ||= subRegister !== 0 || registers.defCount(register) !== 1;
        const tied = instruction.tiedDef(index);
        const def = tied === undefined ? undefined : operands.at(tied);
        if (def?.kind === "register") seen[def.register === register ? "rewrittenTie" : "otherTie"] = true;
      }
    }
  }
  return seen;
}
