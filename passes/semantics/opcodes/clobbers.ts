// Calls are run as if they left other physical registers alone, since tests keep values alive in those. A real one may not.
import type { Block } from "../../mir/block.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";

function clobbers({ fn, operands }: Instruction, register: Register): boolean {
  return operands.some((operand) => {
    if (operand.kind === "customRegisterMask") return !operand.preserved.includes(register);
    if (operand.kind !== "registerMask") return false;
    return !fn.description.registerMask(operand.name)?.preserved.includes(fn.describe(register).name);
  });
}

function defines({ fn, operands }: Instruction, register: Register): boolean {
  const overlaps = (other: Register): boolean =>
    isPhysical(other) && fn.description.overlap(fn.describe(other), fn.describe(register));
  return operands.some((operand) => operand.kind === "register" && operand.isDef && overlaps(operand.register));
}

/** Whether one of `calls` may stand between the reader and the register's last definition. */
function isStale(reader: Instruction, register: Register, calls: ReadonlySet<Instruction>): boolean {
  const seen = new Set<Block>();
  const starts: [Block, Instruction | undefined][] = [[reader.block!, reader.previous]];
  for (const [block, start] of starts) {
    let at = start;
    for (; at && !defines(at, register); at = at.previous) if (calls.has(at) && clobbers(at, register)) return true;
    for (const before of at ? [] : block.predecessors) {
      if (!seen.has(before)) starts.push([before, before.last]);
      seen.add(before);
    }
  }
  return false;
}

/** Says so if a value is kept in a physical register across one of `calls`. `isFixed` takes those that never change. */
export function keptAcross(
  calls: ReadonlySet<Instruction>,
  isFixed: (register: Register) => boolean,
): string | undefined {
  const [{ fn }] = calls;
  for (const instruction of fn.blocks.flatMap((block) => block.instructions())) {
    const implied = instruction.descriptor.implicitUses.map((name) => fn.physical(name));
    for (const operand of instruction.operands) {
      if (operand.kind !== "register" || operand.isDef || !isPhysical(operand.register)) continue;
      const { register } = operand;
      if (!implied.includes(register) && !isFixed(register) && isStale(instruction, register, calls))
        return `${showRegister(fn, register)} is read after a call that may change it`;
    }
  }
  return undefined;
}
