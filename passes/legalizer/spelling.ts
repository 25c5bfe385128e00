// The legalizer builds a renamed opcode under its first name, which a later release cannot read.
import type { MachineFunction } from "../mir/function.ts";
import { LATER_NAMES } from "../target/opcode-names.ts";

export function renameForDialect(fn: MachineFunction): void {
  if (!fn.module.dialect.has("zeroPoison")) return;
  for (const instruction of fn.blocks.flatMap((block) => block.instructions())) {
    const name = LATER_NAMES.get(instruction.opcode);
    if (name && fn.description.instruction(name)) instruction.setOpcode(name);
  }
}
