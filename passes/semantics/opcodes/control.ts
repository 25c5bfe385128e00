// Branches, traps, fences, and instructions that do nothing.
import type { Block } from "../../mir/block.ts";
import type { AtomicOrdering } from "../../mir/memory.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { MAX_BLOCK_BYTES } from "../limits.ts";
import { type Cell, cellOf, isDefined } from "../machine/cell.ts";
import { IMPLIED } from "../machine/events.ts";
import type { Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";
import { storeBytes } from "./accesses.ts";
import { addressOf, blockAddress } from "./addresses.ts";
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

/** By LLVM's numbers. */
const FENCE_ORDERINGS: Readonly<Record<number, AtomicOrdering>> = { 4: "acquire", 5: "release", 6: "acq_rel" };

/** Its operands are the ordering and the scope. */
function fence(op: Translator): void {
  const guarantees = IMPLIED[FENCE_ORDERINGS[op.immediate(0)] ?? "seq_cst"];
  const [releases, acquires] = ["release", "acquire"].map((each) => guarantees.includes(each));
  addEvent(op, { key: `fence ${op.immediate(1)}`, guarantees, releases, acquires });
}

/** The object holds undefined bits from here on. */
function markLifetime(op: Translator): void {
  const [operand] = op.instruction.operands;
  const size = operand.kind === "frameIndex" ? op.fn.frame.object(operand.index).size : 0;
  if (size === 0 || size > MAX_BLOCK_BYTES / 8) return;
  const address = addressOf(op, operand, op.fn.dataLayout.pointerType(0).bits);
  storeBytes(op, cellOf(address), op.apply("G_IMPLICIT_DEF", 8 * size), undefined);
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
  "LIFETIME_START LIFETIME_END": markLifetime,
  "G_PREFETCH G_INVOKE_REGION_START EH_LABEL CFI_INSTRUCTION FAKE_USE": () => {},
});
