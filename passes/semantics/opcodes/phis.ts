import type { Block } from "../../mir/block.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { NoMeaning } from "../hooks.ts";
import type { Cell } from "../machine/cell.ts";
import type { Code } from "../machine/program.ts";
import type { Translator } from "../translate.ts";

interface Move {
  readonly from: Cell;
  readonly through: Cell;
  readonly to: Cell;
}

/** Once every value has its cells. The phis of a block read all their sources before any is set. */
export function connectPhis(op: Translator, phis: readonly Instruction[], blocks: ReadonlyMap<Block, Code>): void {
  const movesByEntry = new Map<unknown, Move[]>();

  function movesOnEdge(predecessor: Code, { entries }: Code): Move[] {
    const known = movesByEntry.get(entries.get(predecessor));
    if (known) return known;
    const moves: Move[] = [];
    const enter = (): void => {
      for (const { from, through } of moves) through.copy(from);
      for (const { through, to } of moves) to.copy(through);
    };
    entries.set(predecessor, enter);
    movesByEntry.set(enter, moves);
    return moves;
  }

  for (const phi of phis) {
    const cells = op.valueOf(phi.register(0));
    for (let index = 1; index < phi.operands.length; index += 2) {
      const predecessor = blocks.get(phi.operand(index + 1, "block").block);
      if (!predecessor) continue;
      const sources = op.valueOf(phi.register(index));
      if (sources.length !== cells.length) throw new NoMeaning("a phi of unlike types has no meaning yet");
      const moves = movesOnEdge(predecessor, blocks.get(phi.block!)!);
      for (const [lane, to] of cells.entries()) moves.push({ from: sources[lane], through: op.cell(to.width), to });
    }
  }
}
