// Constants, copies, choices, and opcodes that cut values up and put them together.
import { isVirtual, type Register } from "../../mir/registers.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { scalar } from "../../target/types.ts";
import { NoMeaningError } from "../hooks.ts";
import {
  type Cell,
  cellOf,
  chooseCell,
  isDefined,
  isPoison,
  poisonedIf,
  unknownBits,
  widthOf,
} from "../machine/cell.ts";
import type { Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";
import { withFloatFlags } from "./float-environment.ts";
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

/** Whether a defined bit makes the condition true. */
export const isSurelyTrue = (condition: Cell): Term => condition.bits.and(unknownBits(condition).not()).ne(0);

/** A vector's condition must be a boolean, since it may be used as a mask. */
export function choose(op: Translator, condition: Cell, ifTrue: Cell, ifFalse: Cell, truth?: bigint): Cell {
  const { bits } = condition;
  const isOpen = isDefined(condition).not().and(isSurelyTrue(condition).not());
  const chosen = chooseCell(bits.ne(0), ifTrue, ifFalse);
  if (!op.isBefore) return poisonedIf(isOpen, chosen);
  const isPoisoned = op.terms.any([condition, ifTrue, ifFalse].map(isPoison));
  const unlike = ifTrue.bits.xor(ifFalse.bits);
  const either = poisonedIf(isPoisoned, cellOf(chosen.bits, ifTrue.undef.or(ifFalse.undef).or(unlike)));
  op.overstate(isOpen.and(isPoisoned.not()).and(unlike.and(unlike.sub(1)).ne(0)));
  const isBoolean =
    truth === undefined || condition.width === 1
      ? op.terms.true
      : isDefined(condition).and(bits.eq(0).or(bits.eq(truth)));
  return poisonedIf(isBoolean.not(), chooseCell(isOpen, either, chosen));
}

function select(op: Translator): void {
  const [conditions, ifTrue, ifFalse] = [op.source(1), op.source(2), op.source(3)];
  const truth = conditions.length > 1 ? op.truth(1) : undefined;
  const lanes = ifTrue.map((cell, lane) => choose(op, conditions[lane] ?? conditions[0], cell, ifFalse[lane], truth));
  op.define(0, withFloatFlags(op, lanes));
}

/** These repeat a value, or have undefined behaviour unless it is defined. */
const NEEDS_A_VALUE = /^G_(BR|[SU](DIV|REM)|SHUFFLE_VECTOR|SPLAT_VECTOR)/;

/** Whether it matters that the value is fixed: it, or one that follows from it, is used twice or must be defined. */
function mustBeFixed({ fn }: Translator, start: Register): boolean {
  const reached = new Set([start]);
  for (const register of reached) {
    const uses = [...fn.registers.uses(register)].filter(({ instruction }) => !instruction.isDebug);
    if (uses.length > 1) return true;
    for (const { instruction, index } of uses) {
      const isAddress = instruction.memory.length > 0 && !(instruction.opcode === "G_STORE" && index === 0);
      if (isAddress || NEEDS_A_VALUE.test(instruction.opcode)) return true;
      for (let at = 0; at < instruction.defCount; at++)
        if (isVirtual(instruction.register(at))) reached.add(instruction.register(at));
    }
  }
  return false;
}

/** BEFORE's masks do not say that a frozen value is the same at each use. */
function freeze(op: Translator): void {
  const sources = op.source(1);
  const isUsed = [...op.fn.registers.uses(op.instruction.register(0))].length > 0;
  if (isUsed) op.freezes = sources.some(({ undef }) => !undef.is(0)) ? "undefined bits" : (op.freezes ?? "poison");
  const frozen = ({ bits, poison }: Cell): Cell => cellOf(op.fills.within(bits, poison, true));
  if (!op.isBefore)
    return op.define(
      0,
      sources.map((source) => frozen(op.fills.redrawn(source, true))),
    );
  if (mustBeFixed(op, op.instruction.register(0))) op.overstate(op.terms.all(sources.map(isDefined)).not());
  op.define(
    0,
    sources.map((source) => cellOf(source.bits, unknownBits(source))),
  );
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
  "G_FRAME_INDEX G_GLOBAL_VALUE G_BLOCK_ADDR G_CONSTANT_POOL G_JUMP_TABLE": (op) => op.define(0, [op.addressOf(1)]),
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
