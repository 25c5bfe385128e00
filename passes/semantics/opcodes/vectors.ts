// Opcodes that move values between lanes.

import { byOpcode } from "../../target/opcode-names.ts";
import { REDUCTION_STEPS } from "../../target/opcodes.ts";
import type { Cell } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import type { MeaningTable } from "./lane.ts";
import { allSources } from "./values.ts";

/** A source may be wider than a lane, and a result too. Its extra bits are then undefined. */
function fitted(op: Translator, cell: Cell, width: number): Cell {
  return cell.width === width ? cell : op.apply(cell.width > width ? "G_TRUNC" : "G_ANYEXT", width, cell);
}

const laneWidth = (op: Translator): number => op.type(0).element.bits;

/** The lane that an index names, or -1 if it may name none. */
function laneAt({ bits, isDefined }: Cell, count: number): number {
  return isDefined && bits < count ? Number(bits) : -1;
}

function extractLane(op: Translator): void {
  const [lanes, [index], { machine }] = [op.source(1), op.source(2), op];
  const result = op.cell(lanes[0].width);
  op.step(() => {
    const lane = laneAt(index, lanes.length);
    if (lane < 0) machine.setPoison(result);
    else result.copy(lanes[lane]);
  });
  op.define(0, [fitted(op, result, laneWidth(op))]);
}

function insertLane(op: Translator): void {
  const [lanes, [index], { machine }] = [op.source(1), op.source(3), op];
  const value = fitted(op, op.source(2)[0], laneWidth(op));
  const results = op.cells(op.type(0));
  op.step(() => {
    const chosen = laneAt(index, lanes.length);
    for (let lane = 0; lane < lanes.length; lane++) {
      if (chosen < 0) machine.setPoison(results[lane]);
      else results[lane].copy(lane === chosen ? value : lanes[lane]);
    }
  });
  op.define(0, results);
}

function shuffle(op: Translator): void {
  const lanes = [...op.source(1), ...op.source(2)];
  const { mask } = op.instruction.operand(3, "shuffleMask");
  // IR makes such a lane poison, but passes still treat it as undefined.
  const chosen = mask.map((lane) => lanes[lane] ?? op.apply("G_IMPLICIT_DEF", laneWidth(op)));
  op.define(0, chosen);
}

function compress(op: Translator): void {
  const [lanes, mask, rest, { machine }] = [op.source(1), op.source(2), op.source(3), op];
  const results = op.cells(op.type(0));
  op.step(() => {
    const chosen = lanes.filter((_, lane) => mask[lane].bits !== 0n);
    // Nothing says what a wider mask means, unless it is 0 or 1.
    const isKnown = mask.every(({ bits, isDefined }) => isDefined && (bits <= 1n || !machine.isBefore));
    for (const [lane, result] of results.entries()) {
      if (isKnown) result.copy(chosen[lane] ?? rest[lane]);
      else machine.setPoison(result);
    }
  });
  op.define(0, results);
}

/** A start value, if there is one, comes first among the sources. */
function reduce(op: Translator): void {
  const { opcode, flags } = op.instruction;
  const step = REDUCTION_STEPS[opcode]!;
  const isUnordered = opcode === "G_VECREDUCE_FADD" || opcode === "G_VECREDUCE_FMUL";
  const total = allSources(op).reduce((sum, lane) => op.applyWith(step, lane.width, [sum, lane], { flags }));
  const same = { value: (bits: bigint) => bits, propagate: ({ undefBits }: Cell) => undefBits, isInexact: true };
  op.define(0, [fitted(op, isUnordered ? op.compute(total.width, same, total) : total, laneWidth(op))]);
}

export const VECTORS: MeaningTable = byOpcode({
  G_BUILD_VECTOR_TRUNC(op) {
    const lanes = allSources(op).map((cell) => fitted(op, cell, laneWidth(op)));
    op.define(0, lanes);
  },
  G_SPLAT_VECTOR: (op) =>
    op.define(0, new Array<Cell>(op.type(0).count).fill(fitted(op, op.source(1)[0], laneWidth(op)))),
  G_EXTRACT_VECTOR_ELT: extractLane,
  G_INSERT_VECTOR_ELT: insertLane,
  G_SHUFFLE_VECTOR: shuffle,
  G_VECTOR_COMPRESS: compress,
  G_EXTRACT_SUBVECTOR: (op) => op.define(0, op.source(1).slice(op.immediate(2), op.immediate(2) + op.type(0).count)),
  G_INSERT_SUBVECTOR(op) {
    const [whole, part, start] = [op.source(1), op.source(2), op.immediate(3)];
    op.define(0, [...whole.slice(0, start), ...part, ...whole.slice(start + part.length)]);
  },
  [Object.keys(REDUCTION_STEPS).join(" ")]: reduce,
});
