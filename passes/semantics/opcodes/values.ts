// Constants, copies, choices, and opcodes that cut values up and put them together.
import { isVirtual } from "../../mir/registers.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { scalar } from "../../target/types.ts";
import { NoMeaningError } from "../hooks.ts";
import { type Cell, widthOf } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import type { MeaningTable } from "./lane.ts";

/** The lanes of all the sources in a row. */
export function allSources(op: Translator): Cell[] {
  const { defCount, explicitCount } = op.instruction;
  return Array.from({ length: explicitCount - defCount }, (_, index) => op.source(defCount + index)).flat();
}

/** A physical register takes the type of the other side. */
function copy(op: Translator): void {
  const { instruction, routineCalls } = op;
  if (routineCalls.argumentCopies.has(instruction)) return;
  const [to, from] = [instruction.register(0), instruction.register(1)];
  if (!isVirtual(to)) return op.writePhysical(to, op.type(1), op.source(1));
  const type = op.type(0);
  const value =
    routineCalls.results.get(instruction) ?? (isVirtual(from) ? op.source(1) : op.readPhysical(from, type, to));
  const excess = widthOf(value) - type.bits;
  if (excess > 0) op.define(0, op.slice(value, 0, type));
  else op.define(0, excess < 0 ? [...value, ...op.undefined(scalar(-excess))] : value);
}

/** As if through memory, where lane 0 comes first in either byte order. */
function bitcast(op: Translator): void {
  const width = op.type(0).element.bits;
  const source = op.source(1);
  op.define(0, op.fn.dataLayout.isBigEndian ? op.regroup(source.toReversed(), width).toReversed() : source);
}

function unmerge(op: Translator): void {
  const { defCount } = op.instruction;
  const { count, element } = op.type(0);
  const lanes = op.regroup(op.source(defCount), element.bits);
  for (let index = 0; index < defCount; index++) op.define(index, lanes.slice(index * count, (index + 1) * count));
}

function insert(op: Translator): void {
  const [whole, part, start] = [op.source(1), op.source(2), op.immediate(3)];
  const [{ width }] = whole;
  const end = start + widthOf(part);
  // Only the lanes that it overlaps are split, so that poison does not spread to the others.
  const [first, last] = [Math.floor(start / width), Math.ceil(end / width)];
  const below = start % width > 0 ? op.slice([whole[first]], 0, scalar(start % width)) : [];
  const above = end % width > 0 ? op.slice([whole[last - 1]], end % width, scalar(width - (end % width))) : [];
  op.define(0, [...whole.slice(0, first), ...op.regroup([...below, ...part, ...above], width), ...whole.slice(last)]);
}

/** A vector's condition must be a boolean, since it may be used as a mask. */
export function choose(op: Translator, condition: Cell, ifTrue: Cell, ifFalse: Cell, truth?: bigint): Cell {
  const { machine } = op;
  const result = op.cell(ifTrue.width);
  const onlyTruth = machine.isBefore && truth !== undefined ? truth & condition.mask : undefined;
  op.step(() => {
    const { bits, undefBits } = condition;
    if (onlyTruth !== undefined && condition.width > 1 && (undefBits !== 0n || (bits !== 0n && bits !== onlyTruth))) {
      machine.setPoison(result);
    } else if (condition.isDefined) result.copy(bits === 0n ? ifFalse : ifTrue);
    else if (condition.min !== 0n) result.copy(ifTrue);
    else if (!machine.isBefore || condition.isPoison || ifTrue.isPoison || ifFalse.isPoison) machine.setPoison(result);
    else result.setUndef(ifTrue.bits, ifTrue.undefBits | ifFalse.undefBits | (ifTrue.bits ^ ifFalse.bits));
  });
  return result;
}

function select(op: Translator): void {
  const [conditions, ifTrue, ifFalse] = [op.source(1), op.source(2), op.source(3)];
  const truth = conditions.length > 1 ? op.truth(op.type(1)) : undefined;
  const lanes = ifTrue.map((cell, lane) => choose(op, conditions[lane] ?? conditions[0], cell, ifFalse[lane], truth));
  op.define(0, lanes);
}

function freeze(op: Translator): void {
  const lanes = op.source(1).map((source) => {
    const [result, { machine }] = [op.cell(source.width), op];
    op.step(() => {
      if (source.isDefined) result.set(source.bits);
      else machine.setPartlyUndef(result, { bits: source.bits, undef: source.undefBits });
    });
    return result;
  });
  op.define(0, lanes);
}

function literal(op: Translator): void {
  const operand = op.instruction.operands[1];
  const type = op.type(0);
  if (operand.kind !== "float" && operand.kind !== "integer")
    throw new NoMeaningError("this constant has no meaning yet");
  op.define(0, [op.constant(type.bits, operand.kind === "float" ? operand.pattern : operand.value)]);
}

export const VALUES: MeaningTable = byOpcode({
  "G_CONSTANT G_FCONSTANT": literal,
  "G_FRAME_INDEX G_GLOBAL_VALUE G_BLOCK_ADDR G_CONSTANT_POOL G_JUMP_TABLE": (op) =>
    op.define(0, [op.constant(op.type(0).bits, op.addressOf(1))]),
  IMPLICIT_DEF: (op) => op.define(0, op.undefined(op.type(0))),
  COPY: copy,
  G_CONSTANT_FOLD_BARRIER: (op) => op.define(0, op.source(1)),
  G_BITCAST: bitcast,
  G_FREEZE: freeze,
  G_SELECT: select,
  "G_MERGE_VALUES G_BUILD_VECTOR G_CONCAT_VECTORS": (op) => op.define(0, allSources(op)),
  G_UNMERGE_VALUES: unmerge,
  G_EXTRACT: (op) => op.define(0, op.slice(op.source(1), op.immediate(2), op.type(0))),
  G_INSERT: insert,
});
