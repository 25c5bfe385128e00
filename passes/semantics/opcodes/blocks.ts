// memcpy, memmove and memset.

import { byOpcode } from "../../target/opcode-names.ts";
import { scalar } from "../../target/types.ts";
import { blockShape } from "../inputs/shapes.ts";
import { MAX_INLINE_BYTES } from "../limits.ts";
import { type Cell, isDefined, pack } from "../machine/cell.ts";
import type { BlockAccess } from "../machine/program.ts";
import type { Translator } from "../translate.ts";
import { checkedAccess, loadBytes, type Stated, storeBytes } from "./accesses.ts";
import type { MeaningTable } from "./lane.ts";

/** LangRef does not say what accesses a volatile one makes, nor how many. */
function statedFor(op: Translator, isStore: boolean): Stated {
  const stated = op.instruction.memory.find((each) => each.isStore === isStore);
  if (stated?.isVolatile) op.blindSpot = `the accesses of a volatile ${op.site.opcode} are not compared`;
  return stated;
}

/** In bytes, if it is constant and short. */
function shortLength(op: Translator, length: Cell): number | undefined {
  const { bits } = length;
  op.require(isDefined(length), "an undefined length");
  return bits.kind === "constant" && bits.value <= MAX_INLINE_BYTES ? Number(bits.value) : undefined;
}

function addBlock(
  op: Translator,
  name: string,
  [to, source, length]: readonly Cell[],
  rest: Pick<BlockAccess, "from" | "filler">,
): void {
  const values = [to, source, op.apply("G_ZEXT", Math.max(length.width, 64), length)];
  const operands = ["the target", "the source", "the length"].map((label, at) => ({
    label,
    type: scalar(values[at].width),
  }));
  const mayChange = `${name} is too long to run`;
  const event = { name, key: name, operands, isEffect: true, releases: true, acquires: true, mayChange };
  const access = checkedAccess(op, to, length.bits.resize(to.width), statedFor(op, true), true);
  op.hasStored = true;
  op.step({ kind: "block", to: access, ...rest, length: values[2].bits, event, values });
}

export function copyBlock(op: Translator, cells: readonly Cell[], mayOverlap: boolean): void {
  const [to, from, length] = cells;
  const size = shortLength(op, length);
  if (size === 0) return;
  if (!mayOverlap && to.width === from.width) {
    const distance = to.bits.ult(from.bits).choose(from.bits.sub(to.bits), to.bits.sub(from.bits));
    op.require(distance.eq(0).or(distance.ult(length.bits.resize(to.width)).not()), "a memcpy that overlaps");
  }
  if (size === undefined) {
    const source = checkedAccess(op, from, length.bits.resize(from.width), statedFor(op, false), false);
    return addBlock(op, "a copy", cells, { from: source });
  }
  const shape = blockShape(size);
  storeBytes(op, to, loadBytes(op, from, size, statedFor(op, false), shape), statedFor(op, true));
}

export function fillBlock(op: Translator, [to, value, length]: readonly Cell[]): void {
  const [size, filler] = [shortLength(op, length), op.apply("G_TRUNC", 8, value)];
  if (size === undefined) addBlock(op, "a fill", [to, filler, length], { filler });
  else if (size > 0) storeBytes(op, to, pack(new Array<Cell>(size).fill(filler)), statedFor(op, true));
}

const operandsOf = (op: Translator): Cell[] => [0, 1, 2].map((index) => op.source(index)[0]);

export const BLOCKS: MeaningTable = byOpcode({
  "G_MEMCPY G_MEMCPY_INLINE": (op) => copyBlock(op, operandsOf(op), false),
  G_MEMMOVE: (op) => copyBlock(op, operandsOf(op), true),
  "G_MEMSET G_MEMSET_INLINE": (op) => fillBlock(op, operandsOf(op)),
  G_BZERO: (op) => fillBlock(op, [op.source(0)[0], op.constant(8, 0), op.source(1)[0]]),
});
