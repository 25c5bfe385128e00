// The legalizer builds a renamed opcode under its first name, which a later release cannot read.
import type { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import { LATER_NAMES } from "../target/opcode-names.ts";
import { releaseHas } from "../target/releases.ts";

function firstRenamed({ blocks }: MachineFunction): Instruction | undefined {
  for (const block of blocks) for (let at = block.first; at; at = at.next) if (LATER_NAMES.has(at.opcode)) return at;
  return undefined;
}

/** Runs a pass, and names what it builds as the input does. Failing that, typed MIR or the release decides. */
export function inOneSpelling(fn: MachineFunction, run: (fn: MachineFunction) => void): void {
  const example = firstRenamed(fn);
  const usesLaterNames = example
    ? example.descriptor.name !== example.opcode
    : fn.hiddenKinds !== undefined || releaseHas(fn.module.target.release, "zeroPoison");
  run(fn);
  if (!usesLaterNames) return;
  for (const instruction of fn.blocks.flatMap((block) => block.instructions())) {
    const name = LATER_NAMES.get(instruction.opcode);
    if (name && fn.description.instruction(name)) instruction.setOpcode(name);
  }
}
