// Loads, stores, atomics and blocks of memory, on one thread. All address spaces are one memory.

import { alignmentOf, type MemoryOperand } from "../../mir/memory.ts";
import type { IntPredicate } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { byOpcode, type Opcode } from "../../target/opcode-names.ts";
import { extensionOfLoad } from "../../target/opcodes.ts";
import { s8, scalar, type Type, vector, withCount } from "../../target/types.ts";
import { type LaneRule, NoMeaningError } from "../hooks.ts";
import { plainShape, type Shape, shapeOf } from "../inputs/shapes.ts";
import { MAX_BLOCK_BYTES } from "../limits.ts";
import { ones, reversed } from "../machine/bits.ts";
import { LINE_BYTES } from "../machine/bytes.ts";
import { type Cell, mapPacked, type Packed, pack, unpack, widthOf } from "../machine/cell.ts";
import type { Machine } from "../machine/machine.ts";
import type { Site } from "../machine/program.ts";
import { Stop } from "../machine/stop.ts";
import type { Translator } from "../translate.ts";
import type { MeaningTable } from "./lane.ts";
import { choose } from "./values.ts";

function accessOf({ instruction: { opcode, memory } }: Translator): MemoryOperand & { readonly type: Type } {
  const [access] = memory;
  if (!access?.type || access.type.scalable) throw new NoMeaningError(`${opcode} of unknown size has no meaning yet`);
  return { ...access, type: access.type };
}

/** A value that does not fill its bytes is stored with zeros above it. Loading it from anything else gives poison. */
function loadLanes(op: Translator, pointer: Cell, shape: Shape, align: number): Cell[] {
  const { machine, fn } = op;
  const { type } = shape;
  const size = Math.ceil(type.bits / 8);
  const cells = op.cells(type);
  const { isBigEndian } = fn.dataLayout;
  const lanes = isBigEndian ? cells.toReversed() : cells;
  const swap = (bits: bigint): bigint => reversed(bits, 8 * size, 8);
  const toMemory = isBigEndian ? (bits: bigint) => swap(reversed(bits, type.bits, type.element.bits)) : undefined;
  const padding = ones(8 * size) ^ ones(type.bits);
  const alignment = BigInt(align);
  op.step(() => {
    const stored = machine.load(machine.checkedAddress(pointer, size, alignment, false), size, shape, toMemory);
    const value = isBigEndian ? mapPacked(stored, swap) : stored;
    if (padding === 0n || !machine.isBefore || ((value.bits | value.undefBits) & padding) === 0n) unpack(value, lanes);
    else for (const cell of cells) machine.setPoison(cell);
  });
  return cells;
}

function storeLanes(op: Translator, pointer: Cell, cells: readonly Cell[], align: number): void {
  const { machine, site, fn } = op;
  const size = Math.ceil(widthOf(cells) / 8);
  const { isBigEndian } = fn.dataLayout;
  const lanes = isBigEndian ? cells.toReversed() : cells;
  const alignment = BigInt(align);
  op.step(() => {
    const value = isBigEndian ? mapPacked(pack(lanes), (bits) => reversed(bits, 8 * size, 8)) : pack(lanes);
    machine.store(site, machine.checkedAddress(pointer, size, alignment, true), size, value);
  });
}

/** `!range`: pairs of a first value and one past the last, which may wrap. */
function rangeRule(width: number, content: string): LaneRule {
  const bounds = Array.from(content.matchAll(/i\d+ (-?\d+)/g), ([, digits]) => BigInt(digits));
  const isInside = (value: bigint, index: number): boolean =>
    index % 2 === 0 &&
    BigInt.asUintN(width, value - bounds[index]) < BigInt.asUintN(width, (bounds[index + 1] ?? 0n) - bounds[index]);
  return {
    value: (value) => (bounds.some((_, index) => isInside(value, index)) ? value : "poison"),
    propagate: () => "poison",
  };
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
  const lanes = loadLanes(op, pointer, shape, alignmentOf(access))
    .map((cell) => (access.range ? op.compute(cell.width, rangeRule(cell.width, access.range.content), cell) : cell))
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
  storeLanes(op, pointer, lanes, alignmentOf(accessOf(op)));
}

/** Operands 2 to 4 are the base, the offset, and whether the sum is what is accessed. Defines the sum. */
function indexed(op: Translator, sumIndex: number): Cell {
  const [[base], [offset]] = [op.source(2), op.source(3)];
  const sum = op.apply("G_PTR_ADD", base.width, base, offset);
  op.define(sumIndex, [sum]);
  return op.immediate(4) === 0 ? base : sum;
}

export function exchange(op: Translator, pointer: Cell, width: number, change: (old: Cell) => Cell): Cell {
  const [old] = loadLanes(op, pointer, plainShape(scalar(width)), 1);
  storeLanes(op, pointer, [change(old)], 1);
  return old;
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
  op.comparisons.push([old, expected]);
  if (op.instruction.defCount === 2)
    op.define(1, [op.applyWith("G_ICMP", op.type(1).bits, [old, expected], { predicate: "eq" })]);
}

const LONG_BLOCK = new Stop("longBlock");

/** The length of a memcpy or memset. One too long to run becomes an event, so that its operands are compared. */
function blockSize(machine: Machine, site: Site, name: string, cells: readonly Cell[]): number {
  const { bits, isDefined } = cells[2];
  if (!isDefined) throw new Stop("undefined", "an undefined length");
  if (bits <= MAX_BLOCK_BYTES) {
    machine.steps += Number(bits) >> 4;
    return Number(bits);
  }
  if (cells[0].bits + bits > cells[0].mask) throw new Stop("undefined", "an access outside any object");
  const labels = ["the target", "the source", "the length"];
  const operands = cells.map(({ width }, at) => ({ label: labels[at], type: scalar(width) }));
  machine.addEvent({ site, name, isEffect: true, operands, values: cells.map((cell) => pack([cell])) });
  throw LONG_BLOCK;
}

/** The alignments are those of the instruction's memory operands, or 1 for a routine. */
function statedAlignment({ instruction }: Translator, isStore: boolean): bigint {
  const access = instruction.memory.find((each) => each.isStore === isStore);
  return BigInt(access ? alignmentOf(access) : 1);
}

/** Calls `each` on pieces of at most a line. */
function inPieces<Result>(size: number, each: (offset: bigint, size: number) => Result): Result[] {
  return Array.from({ length: Math.ceil(size / LINE_BYTES) }, (_, index) =>
    each(BigInt(index * LINE_BYTES), Math.min(LINE_BYTES, size - index * LINE_BYTES)),
  );
}

export function copyBlock(op: Translator, [to, from, length]: readonly Cell[], mayOverlap: boolean): void {
  const { machine, site } = op;
  const [toAlign, fromAlign] = [statedAlignment(op, true), statedAlignment(op, false)];
  op.step(() => {
    const size = blockSize(machine, site, "a long copy", [to, from, length]);
    if (size === 0) return;
    const target = machine.checkedAddress(to, size, toAlign, true);
    const source = machine.checkedAddress(from, size, fromAlign, false);
    const distance = Math.abs(Number(target - source));
    if (!mayOverlap && distance > 0 && distance < size) throw new Stop("undefined", "a memcpy that overlaps");
    const pieces = inPieces(size, (offset, bytes) => {
      const shape = plainShape(bytes % 8 === 0 ? vector(bytes / 8, scalar(64)) : vector(bytes, s8));
      return { offset, bytes, value: machine.load(source + offset, bytes, shape) };
    });
    for (const { offset, bytes, value } of pieces) machine.store(site, target + offset, bytes, value);
  });
}

export function fillBlock(op: Translator, [to, filler, length]: readonly Cell[]): void {
  const { machine, site } = op;
  const align = statedAlignment(op, true);
  const line = new Array<Cell>(LINE_BYTES).fill(op.apply("G_TRUNC", 8, filler));
  op.step(() => {
    const size = blockSize(machine, site, "a long fill", [to, line[0], length]);
    if (size === 0) return;
    const target = machine.checkedAddress(to, size, align, true);
    const full = pack(line);
    const valueOf = (bytes: number): Packed => mapPacked(full, (bits) => bits & ones(8 * bytes));
    inPieces(size, (offset, bytes) => machine.store(site, target + offset, bytes, valueOf(bytes)));
  });
}

const firstLanes = (op: Translator, ...indices: number[]): Cell[] => indices.map((index) => op.source(index)[0]);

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
  "G_MEMCPY G_MEMCPY_INLINE": (op) => copyBlock(op, firstLanes(op, 0, 1, 2), false),
  G_MEMMOVE: (op) => copyBlock(op, firstLanes(op, 0, 1, 2), true),
  "G_MEMSET G_MEMSET_INLINE": (op) => fillBlock(op, firstLanes(op, 0, 1, 2)),
  G_BZERO: (op) => fillBlock(op, [op.source(0)[0], op.constant(8, 0), op.source(1)[0]]),
  G_DYN_STACKALLOC: allocate,
  G_STACKSAVE: (op) => op.define(0, op.readPhysical(stackPointer(op), op.type(0))),
  G_STACKRESTORE: (op) => op.writePhysical(stackPointer(op), op.type(0), op.source(0)),
});
