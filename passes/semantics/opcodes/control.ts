// Branches, traps, fences, and instructions that do nothing.
import type { Block } from "../../mir/block.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { type Cell, isDefined } from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";
import { blockAddress } from "./addresses.ts";
import { addEvent } from "./calls.ts";
import type { MeaningTable } from "./lane.ts";
import { isSurelyTrue } from "./values.ts";

const targetAt = ({ instruction }: Translator, index: number): Block => instruction.operand(index, "block").block;

function branchIf(op: Translator): void {
  const [condition] = op.source(0);
  op.require(isDefined(condition).or(isSurelyTrue(condition)), "a branch on an undefined condition");
  op.branch(condition.bits.ne(0), targetAt(op, 1));
}

function branchBy(op: Translator, key: Cell, cases: readonly (readonly [Term, Block])[]): void {
  const { block } = op.instruction;
  const ways = cases
    .filter(([, target]) => block!.leadsTo(target))
    .map(([value, target]) => [key.bits.eq(value), target] as const);
  op.require(isDefined(key).and(op.terms.any(ways.map(([condition]) => condition))), "a jump to no successor");
  for (const way of ways) op.branch(...way);
}

/** Its first operand is the ordering, by LLVM's number. */
function fence(op: Translator): void {
  const [ACQUIRE, RELEASE] = [4, 5];
  const ordering = op.immediate(0);
  addEvent(op, { releases: ordering !== ACQUIRE, acquires: ordering !== RELEASE });
}

export const CONTROL: MeaningTable = byOpcode({
  G_BR: (op) => op.branch(op.terms.true, targetAt(op, 0)),
  G_BRCOND: branchIf,
  G_BRINDIRECT(op) {
    const [address] = op.source(0);
    branchBy(
      op,
      address,
      op.instruction.block!.successors.map((block) => [blockAddress(op, block, address.width), block]),
    );
  },
  G_BRJT(op) {
    const [[index], table] = [op.source(2), op.fn.jumpTables[op.instruction.operand(1, "jumpTable").index]];
    branchBy(
      op,
      index,
      table.slice(0, 2 ** index.width).map((block, at) => [index.bits.like(at), block]),
    );
  },
  "G_TRAP G_UBSANTRAP"(op) {
    addEvent(op, { releases: true });
    op.step({ kind: "trap" });
  },
  G_DEBUGTRAP: (op) => addEvent(op, { releases: true }),
  G_FENCE: fence,
  "G_PREFETCH G_INVOKE_REGION_START LIFETIME_START LIFETIME_END EH_LABEL CFI_INSTRUCTION FAKE_USE": () => {},
});
