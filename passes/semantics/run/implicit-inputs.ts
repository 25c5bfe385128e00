// Where a selector cannot take a copy from a live-in, testgen defines an input by IMPLICIT_DEF, which leaves nothing to compare.
import type { MachineFunction } from "../../mir/function.ts";
import { use } from "../../mir/operands.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { type Register, virtualIndex } from "../../mir/registers.ts";
import { freeRegisters, physicalOperands } from "./points.ts";

/** Makes each such input a live-in of both versions. llc keeps a register's name, or numbers it by its first mention. */
export function defineInputs(before: MachineFunction, after: MachineFunction): void {
  const inputs =
    before.blocks
      .at(0)
      ?.instructions()
      .filter(({ opcode }) => opcode === "IMPLICIT_DEF") ?? [];
  if (inputs.length === 0) return;
  const all = after.blocks.flatMap((block) => block.instructions());
  const taken: Register[] = all.flatMap((each) => [...physicalOperands(each, true), ...physicalOperands(each, false)]);
  for (const input of inputs) {
    const spelled = showRegister(before, input.register(0));
    const name = /^%\d/.test(spelled) ? `%${virtualIndex(input.register(0))}` : spelled;
    const twin = all.find((each) => each.opcode === "IMPLICIT_DEF" && showRegister(after, each.register(0)) === name);
    const registerClass = twin && after.registers.classOf(twin.register(0));
    const source = registerClass && freeRegisters(after, registerClass, taken).at(0);
    if (!source) continue;
    taken.push(source);
    for (const instruction of [input, twin]) {
      instruction.setOpcode("COPY");
      instruction.addOperand(use(source));
    }
  }
}
