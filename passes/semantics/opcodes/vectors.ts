// Opcodes that move values between lanes.

import { byOpcode } from "../../target/opcode-names.ts";
import { REDUCTION_STEPS } from "../../target/opcodes.ts";
import { type Cell, chooseCell, isDefined, poisonedIf } from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";
import { applyRule, type MeaningTable } from "./lane.ts";
import { allSources } from "./values.ts";

/** A source may be wider than a lane, and a result too. Its extra bits are then undefined. */
function fitted(op: Translator, cell: Cell, width: number): Cell {
  return cell.width === width ? cell : op.apply(cell.width > width ? "G_TRUNC" : "G_ANYEXT", width, cell);
}

const laneWidth = (op: Translator): number => op.type(0).element.bits;

const namesNoLane = (index: Cell, count: number): Term => isDefined(index).not().or(index.bits.atLeast(count));
const names = ({ bits }: Cell, lane: number): Term => (lane < 2 ** bits.width ? bits.eq(lane) : bits.table.false);

function extractLane(op: Translator): void {
  const [lanes, [index]] = [op.source(1), op.source(2)];
  const result = lanes.reduce((others, cell, lane) => chooseCell(names(index, lane), cell, others));
  op.define(0, [fitted(op, poisonedIf(namesNoLane(index, lanes.length), result), laneWidth(op))]);
}

function insertLane(op: Translator): void {
  const [lanes, [index]] = [op.source(1), op.source(3)];
  const value = fitted(op, op.source(2)[0], laneWidth(op));
  const isOutside = namesNoLane(index, lanes.length);
  op.define(
    0,
    lanes.map((cell, lane) => poisonedIf(isOutside, chooseCell(names(index, lane), value, cell))),
  );
}

function shuffle(op: Translator): void {
  const lanes = [...op.source(1), ...op.source(2)];
  const { mask } = op.instruction.operand(3, "shuffleMask");
  // IR makes such a lane poison, but passes still treat it as undefined.
  const chosen = mask.map((lane) => lanes[lane] ?? op.apply("G_IMPLICIT_DEF", laneWidth(op)));
  op.define(0, chosen);
}

function compress(op: Translator): void {
  const [lanes, mask, rest] = [op.source(1), op.source(2), op.source(3)];
  // Nothing says what a wider mask means, unless it is 0 or 1.
  const isKnown = op.terms.all(mask.map((cell) => isDefined(cell).and(op.isBefore ? cell.bits.atLeast(2).not() : 1)));
  let [results, count] = [rest, op.terms.constant(32, 0)];
  for (const [lane, cell] of lanes.entries()) {
    const [isChosen, place] = [mask[lane].bits.ne(0), count];
    results = results.map((old, at) => (at > lane ? old : chooseCell(isChosen.and(place.eq(at)), cell, old)));
    count = count.add(isChosen.resize(32));
  }
  op.define(
    0,
    results.map((cell) => poisonedIf(isKnown.not(), cell)),
  );
}

/** A start value, if there is one, comes first among the sources. */
function reduce(op: Translator): void {
  const { opcode, flags } = op.instruction;
  const step = REDUCTION_STEPS[opcode]!;
  const isUnordered = opcode === "G_VECREDUCE_FADD" || opcode === "G_VECREDUCE_FMUL";
  const total = allSources(op).reduce((sum, lane) => op.applyWith(step, lane.width, [sum, lane], { flags }));
  const same = { value: (bits: Term) => bits, spread: ({ undef }: Cell) => ({ undef }), isInexact: true };
  op.define(0, [fitted(op, isUnordered ? applyRule(op, same, [total]) : total, laneWidth(op))]);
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
