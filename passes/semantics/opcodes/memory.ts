// Loads, stores, atomics, and the stack pointer.
import type { MemoryOperand } from "../../mir/memory.ts";
import type { IntPredicate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { byOpcode, type Opcode } from "../../target/opcode-names.ts";
import { extensionOfLoad } from "../../target/opcodes.ts";
import { scalar, type Type, withCount } from "../../target/types.ts";
import { NoMeaningError } from "../hooks.ts";
import { plainShape, shapeOf } from "../inputs/shapes.ts";
import { type Cell, isDefined, poisonedIf } from "../machine/cell.ts";
import type { Translator } from "../translate.ts";
import { exchange, loadLanes, storeLanes } from "./accesses.ts";
import type { MeaningTable } from "./lane.ts";
import { choose } from "./values.ts";

function accessOf({ instruction: { opcode, memory } }: Translator): MemoryOperand & { readonly type: Type } {
  const [access] = memory;
  if (!access?.type || access.type.scalable) throw new NoMeaningError(`${opcode} of unknown size has no meaning yet`);
  return { ...access, type: access.type };
}

/** `!range`: pairs of a first value and one past the last, which may wrap. */
function inRange(op: Translator, cell: Cell, content: string): Cell {
  const bounds = Array.from(content.matchAll(/i\d+ (-?\d+)/g), ([, digits]) => BigInt(digits));
  const ranges = bounds.flatMap((first, at) =>
    at % 2 === 0 ? [cell.bits.sub(first).ult((bounds.at(at + 1) ?? 0n) - first)] : [],
  );
  return poisonedIf(op.terms.any(ranges).and(isDefined(cell)).not(), cell);
}

/** The type in memory. A vector that is stored in fewer bits has either narrower lanes or fewer of them. */
function storedType(op: Translator, type: Type): Type {
  const stored = accessOf(op).type;
  if (stored.bits === type.bits) return type;
  if (type.kind !== "vector") return scalar(stored.bits);
  if (stored.count === type.count) return stored;
  if (stored.bits % type.element.bits === 0) return withCount(type, stored.bits / type.element.bits);
  throw new NoMeaningError(`${op.site.opcode} of ${type.name} as ${stored.name} has no meaning yet`);
}

function load(op: Translator, pointer: Cell): void {
  const { opcode } = op.instruction;
  const [access, type] = [accessOf(op), op.type(0)];
  const stored = storedType(op, type);
  const shape = stored === type ? shapeOf(op.fn, op.instruction.register(0), type) : plainShape(stored);
  const extension = extensionOfLoad(opcode);
  const width = type.element.bits;
  const lanes = loadLanes(op, pointer, shape, access)
    .map((cell) => (access.range ? inRange(op, cell, access.range.content) : cell))
    .map((cell) => (cell.width === width ? cell : op.apply(cell.width < width ? extension : "G_TRUNC", width, cell)));
  while (lanes.length < type.count) lanes.push(op.apply("G_IMPLICIT_DEF", width));
  op.define(0, lanes);
}

function store(op: Translator, index: number, pointer: Cell): void {
  const { count, element } = storedType(op, op.type(index));
  const lanes = op
    .source(index)
    .slice(0, count)
    .map((cell) => (cell.width > element.bits ? op.apply("G_TRUNC", element.bits, cell) : cell));
  storeLanes(op, pointer, lanes, accessOf(op));
}

/** Operands 2 to 4 are the base, the offset, and whether the sum is what is accessed. Defines the sum. */
function indexed(op: Translator, sumIndex: number): Cell {
  const [[base], [offset]] = [op.source(2), op.source(3)];
  const sum = op.apply("G_PTR_ADD", base.width, base, offset);
  op.define(sumIndex, [sum]);
  return op.immediate(4) === 0 ? base : sum;
}

const test = (op: Translator, predicate: IntPredicate, a: Cell, b: Cell): Cell =>
  op.applyWith("G_ICMP", 1, [a, b], { predicate });

type Change = (op: Translator, old: Cell, ...operands: Cell[]) => Cell;

const by =
  (opcode: Opcode): Change =>
  (op, old, operand) =>
    op.apply(opcode, old.width, old, operand);

const stepped = (op: Translator, old: Cell, step: number): Cell =>
  op.apply("G_ADD", old.width, old, op.constant(old.width, step));

const update =
  (change: Change) =>
  (op: Translator): void =>
    void atomic(op, change);

const ATOMIC_UPDATES: MeaningTable = {
  G_ATOMICRMW_XCHG: update((_op, _old, operand) => operand),
  G_ATOMICRMW_ADD: update(by("G_ADD")),
  G_ATOMICRMW_SUB: update(by("G_SUB")),
  G_ATOMICRMW_AND: update(by("G_AND")),
  G_ATOMICRMW_OR: update(by("G_OR")),
  G_ATOMICRMW_XOR: update(by("G_XOR")),
  G_ATOMICRMW_MIN: update(by("G_SMIN")),
  G_ATOMICRMW_MAX: update(by("G_SMAX")),
  G_ATOMICRMW_UMIN: update(by("G_UMIN")),
  G_ATOMICRMW_UMAX: update(by("G_UMAX")),
  G_ATOMICRMW_FADD: update(by("G_FADD")),
  G_ATOMICRMW_FSUB: update(by("G_FSUB")),
  G_ATOMICRMW_FMIN: update(by("G_FMINNUM")),
  G_ATOMICRMW_FMAX: update(by("G_FMAXNUM")),
  G_ATOMICRMW_FMINIMUM: update(by("G_FMINIMUM")),
  G_ATOMICRMW_FMAXIMUM: update(by("G_FMAXIMUM")),
  G_ATOMICRMW_FMINIMUMNUM: update(by("G_FMINIMUMNUM")),
  G_ATOMICRMW_FMAXIMUMNUM: update(by("G_FMAXIMUMNUM")),
  G_ATOMICRMW_USUB_SAT: update(by("G_USUBSAT")),
  G_ATOMICRMW_NAND: update((op, old, operand) =>
    by("G_XOR")(op, by("G_AND")(op, old, operand), op.constant(old.width, -1)),
  ),
  G_ATOMICRMW_USUB_COND: update((op, old, operand) =>
    choose(op, test(op, "uge", old, operand), by("G_SUB")(op, old, operand), old),
  ),
  G_ATOMICRMW_UINC_WRAP: update((op, old, limit) =>
    choose(op, test(op, "uge", old, limit), op.constant(old.width, 0), stepped(op, old, 1)),
  ),
  G_ATOMICRMW_UDEC_WRAP: update((op, old, limit) =>
    choose(op, test(op, "uge", stepped(op, old, -1), limit), limit, stepped(op, old, -1)),
  ),
};

/** Registers may be wider than the memory. Gives the old value and the operands, as wide as the memory. */
function atomic(op: Translator, change: Change): Cell[] {
  const { defCount, explicitCount, opcode } = op.instruction;
  const [width, type] = [accessOf(op).type.bits, op.type(0)];
  if (type.kind === "vector") throw new NoMeaningError(`${opcode} of a vector has no meaning yet`);
  if (width > type.bits) throw new NoMeaningError(`${opcode} of more memory than its register holds has no meaning`);
  const operands = Array.from({ length: explicitCount - defCount - 1 }, (_, index) =>
    op.apply("G_TRUNC", width, op.source(defCount + 1 + index)[0]),
  );
  const old = exchange(op, op.source(defCount)[0], width, (value) => change(op, value, ...operands));
  op.define(0, [op.apply("G_ANYEXT", type.bits, old)]);
  return [old, ...operands];
}

function compareAndSwap(op: Translator): void {
  const [old, expected] = atomic(op, (_, value, wanted, next) =>
    choose(op, test(op, "eq", value, wanted), next, value),
  );
  op.comparisons.push([old.bits, expected.bits]);
  if (op.instruction.defCount === 2)
    op.define(1, [op.applyWith("G_ICMP", op.type(1).bits, [old, expected], { predicate: "eq" })]);
}

function stackPointer({ fn, target, site }: Translator): Register {
  if (!target.stackPointer)
    throw new NoMeaningError(`${site.opcode} has no meaning on a target that names no stack pointer`);
  return fn.physical(target.stackPointer);
}

/** The stack grows downwards. */
function allocate(op: Translator): void {
  const type = op.type(0);
  const [top] = op.readPhysical(stackPointer(op), type);
  const lowered = op.apply("G_SUB", type.bits, top, op.source(1)[0]);
  const aligned = op.apply("G_AND", type.bits, lowered, op.constant(type.bits, -Math.max(op.immediate(2), 1)));
  op.writePhysical(stackPointer(op), type, [aligned]);
  op.define(0, [aligned]);
}

export const MEMORY: MeaningTable = byOpcode({
  "G_LOAD G_SEXTLOAD G_ZEXTLOAD": (op) => load(op, op.source(1)[0]),
  G_STORE: (op) => store(op, 0, op.source(1)[0]),
  "G_INDEXED_LOAD G_INDEXED_SEXTLOAD G_INDEXED_ZEXTLOAD": (op) => load(op, indexed(op, 1)),
  G_INDEXED_STORE: (op) => store(op, 1, indexed(op, 0)),
  "G_ATOMIC_CMPXCHG G_ATOMIC_CMPXCHG_WITH_SUCCESS": compareAndSwap,
  ...ATOMIC_UPDATES,
  G_DYN_STACKALLOC: allocate,
  G_STACKSAVE: (op) => op.define(0, op.readPhysical(stackPointer(op), op.type(0))),
  G_STACKRESTORE: (op) => op.writePhysical(stackPointer(op), op.type(0), op.source(0)),
});
