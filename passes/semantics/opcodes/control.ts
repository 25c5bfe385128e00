// Branches, traps, and instructions that do nothing.
import type { Block } from "../../mir/block.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { NoMeaningError } from "../hooks.ts";
import type { Cell } from "../machine/cell.ts";
import { Stop } from "../machine/stop.ts";
import type { Translator } from "../translate.ts";
import { addEvent } from "./calls.ts";
import type { MeaningTable } from "./lane.ts";

function targetAt(op: Translator, index: number): Block {
  const { block } = op.instruction.operand(index, "block");
  if (!op.isReachable(block)) throw new NoMeaningError(`bb.${block.number} is branched to, but is no successor`);
  return block;
}

function branchIf(op: Translator): void {
  const [[condition], target] = [op.source(0), targetAt(op, 1)];
  op.branch(() => {
    if (condition.isDefined) return condition.bits === 0n ? undefined : target;
    if (condition.min !== 0n) return target;
    throw new Stop("undefined", "a branch on an undefined condition");
  });
}

function branchBy(op: Translator, key: Cell, lookUp: (bits: bigint) => Block | undefined): void {
  const successors = new Set(op.instruction.block?.successors);
  op.branch(() => {
    const target = key.isDefined ? lookUp(key.bits) : undefined;
    if (target && successors.has(target)) return target;
    throw new Stop("undefined", "a jump to no successor");
  });
}

const TRAPPED = new Stop("trap");

export const CONTROL: MeaningTable = byOpcode({
  G_BR(op) {
    const target = targetAt(op, 0);
    op.branch(() => target);
  },
  G_BRCOND: branchIf,
  G_BRINDIRECT: (op) => branchBy(op, op.source(0)[0], (address) => op.machine.layout.blockAt(address)),
  G_BRJT(op) {
    const table = [...op.fn.jumpTables[op.instruction.operand(1, "jumpTable").index]];
    branchBy(op, op.source(2)[0], (index) => table[Number(index)]);
  },
  "G_TRAP G_UBSANTRAP"(op) {
    addEvent(op);
    op.step(() => {
      throw TRAPPED;
    });
  },
  "G_DEBUGTRAP G_FENCE": addEvent,
  "G_PREFETCH G_INVOKE_REGION_START LIFETIME_START LIFETIME_END EH_LABEL CFI_INSTRUCTION FAKE_USE": () => {},
});
