// Where a selector cannot take a copy from a live-in, testgen defines an input by IMPLICIT_DEF, which leaves nothing to compare.
import type { MachineFunction } from "../../mir/function.ts";
import { use } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { freeRegisters, physicalOperands } from "./points.ts";

/** Makes each such input a live-in of both versions. Selection keeps the numbers of a generated test's registers. */
export function defineInputs(before: MachineFunction, after: MachineFunction): void {
  const all = after.blocks.flatMap((block) => block.instructions());
  const taken: Register[] = all.flatMap((each) => [...physicalOperands(each, true), ...physicalOperands(each, false)]);
  for (const input of before.blocks[0].instructions().filter(({ opcode }) => opcode === "IMPLICIT_DEF")) {
    const register = input.register(0);
    const [twin, registerClass] = [after.registers.def(register), after.registers.classOf(register)];
    const source = twin?.opcode === "IMPLICIT_DEF" && registerClass && freeRegisters(after, registerClass, taken).at(0);
    if (!source) continue;
    taken.push(source);
    for (const instruction of [input, twin]) {
      instruction.setOpcode("COPY");
      instruction.addOperand(use(source));
    }
  }
}
