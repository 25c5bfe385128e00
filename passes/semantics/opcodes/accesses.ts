// One load or store: its bytes, the conditions on its address, and its event if it is volatile or atomic.
import { alignmentOf, type MemoryOperand } from "../../mir/memory.ts";
import { scalar } from "../../target/types.ts";
import { plainShape, type Shape } from "../inputs/shapes.ts";
import { ones, reversed } from "../machine/bits.ts";
import { type Cell, cellOf, isDefined, mapCell, pack, poisonedIf, unknownBits, widthOf } from "../machine/cell.ts";
import { accessEvent, type Ordering } from "../machine/events.ts";
import type { Access } from "../machine/program.ts";
import { reverse, type Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";

/** What is stated of an access. A routine states nothing. */
export type Stated = MemoryOperand | undefined;

/** `length` is in bytes, and as wide as the address. An empty access asks nothing of its address. */
export function checkedAccess(op: Translator, pointer: Cell, length: Term, stated: Stated, isStore: boolean): Access {
  const address = pointer.bits;
  const align = stated ? alignmentOf(stated) : 1;
  const require = (holds: Term, reason: string): void => op.require(holds.or(length.eq(0)), reason);
  require(isDefined(pointer), "an access through an undefined address");
  require(address.and(align - 1).eq(0), "an access with less than its stated alignment");
  // No object holds the last address, but a widened load may reach it.
  require(address
    .not()
    .ult(op.isBefore ? length : length.sub(1))
    .not(), "an access outside any object");
  const object = op.world.rootOf(address);
  if (object?.isBounded) {
    // A load may run past the end, as a widened one does.
    const offset = address.sub(object.address);
    const isInside = offset.ult(object.size).and(isStore ? address.like(object.size).sub(offset).ult(length).not() : 1);
    require(isInside, "an access outside any object");
  }
  const { sameAddressSpaces: same = [] } = op.target;
  const space = stated?.addressSpace ?? 0;
  const size = length.kind === "constant" ? Number(length.value) : 0;
  return {
    address,
    size,
    align,
    addressSpace: same.includes(space) ? same[0] : space,
    isIntoObject: object !== undefined,
    isIntoOwnObject: object !== undefined && object.visibility !== "shared",
  };
}

function noteOrdered(
  op: Translator,
  what: "load" | "store" | "update",
  bits: number,
  ordering: Ordering | undefined,
  cells: readonly Cell[],
): void {
  if (!ordering?.isVolatile && !ordering?.ordering) return;
  const operands = cells.map(({ width }, at) => ({
    label: at === 0 ? "the address" : "the value",
    type: scalar(width),
  }));
  const stated = op.instruction.memory.at(0);
  const isWhole = bits >= 8 && bits <= op.fn.dataLayout.pointerType(0).bits && (bits & (bits - 1)) === 0;
  const isNative = isWhole && stated?.type?.kind !== "vector" && (!stated || 8 * alignmentOf(stated) >= bits);
  const event = accessEvent(what, bits, ordering, operands, isNative);
  op.step({ kind: "event", event, values: cells });
}

/** In the order of memory. */
export function loadBytes(
  op: Translator,
  pointer: Cell,
  size: number,
  stated: Stated,
  shape: Shape,
  toMemory?: (bits: bigint) => bigint,
): Cell {
  const access = checkedAccess(op, pointer, pointer.bits.like(size), stated, false);
  const into = op.variables(8 * size, op.hasStored);
  const object = op.world.rootOf(access.address);
  if (object?.isConstant) op.opaque.add(`the initializer of ${object.name}`);
  op.hasInvariantLoad ||= stated?.isInvariant === true || object?.isConstant === true;
  if (stated?.isInvariant && !object?.isConstant && !object?.isBounded) op.licences.add("an invariant load");
  if (stated?.isDereferenceable && !op.isBefore) op.allow("the second may load what it says is dereferenceable");
  op.step({ kind: "load", access, shape, toMemory, into });
  return object?.isBounded ? into : op.maybePoison("memory", into);
}

export function storeBytes(op: Translator, pointer: Cell, value: Cell, stated: Stated): void {
  op.hasStored = true;
  op.step({
    kind: "store",
    access: checkedAccess(op, pointer, pointer.bits.like(value.width / 8), stated, true),
    value,
  });
}

/** A value that does not fill its bytes is stored with zeros above it. Loading it from anything else gives poison. */
function loadPlainly(op: Translator, pointer: Cell, shape: Shape, stated: Stated): readonly Cell[] {
  const { type } = shape;
  const size = Math.ceil(type.bits / 8);
  const { isBigEndian } = op.fn.dataLayout;
  const toMemory = isBigEndian
    ? (bits: bigint) => reversed(reversed(bits, type.bits, type.element.bits), 8 * size, 8)
    : undefined;
  const stored = loadBytes(op, pointer, size, stated, shape, toMemory);
  const value = isBigEndian ? mapCell(stored, (bits) => reverse(bits, 8)) : stored;
  const isPadded = op.isBefore ? value.bits.or(unknownBits(value)).and(~ones(type.bits)).ne(0) : op.terms.false;
  const lanes = op.slice([value], 0, type).map((cell) => poisonedIf(isPadded, cell));
  return isBigEndian ? lanes.reverse() : lanes;
}

function storePlainly(op: Translator, pointer: Cell, cells: readonly Cell[], stated: Stated): void {
  const { isBigEndian } = op.fn.dataLayout;
  const whole = pack(isBigEndian ? cells.toReversed() : cells);
  const padded = mapCell(whole, (bits) => bits.resize(8 * Math.ceil(bits.width / 8)));
  // A store of nothing but undefined bits may be dropped, and then writes no zeros above them.
  const isBlank = op.isBefore && padded.width > whole.width ? unknownBits(whole).not().eq(0) : op.terms.false;
  const value = cellOf(padded.bits, padded.undef.or(isBlank.resize(padded.width, true)), padded.poison);
  storeBytes(op, pointer, isBigEndian ? mapCell(value, (bits) => reverse(bits, 8)) : value, stated);
}

/** A size in whole bytes, since that is what the outside sees. */
const accessedBits = (cells: readonly Cell[]): number => 8 * Math.ceil(widthOf(cells) / 8);

export function loadLanes(op: Translator, pointer: Cell, shape: Shape, stated: Stated): readonly Cell[] {
  const lanes = loadPlainly(op, pointer, shape, stated);
  noteOrdered(op, "load", accessedBits(lanes), stated, [pointer]);
  return lanes;
}

/** The event comes first, since a release is of what was stored before it. */
export function storeLanes(op: Translator, pointer: Cell, cells: readonly Cell[], stated: Stated): void {
  const bits = accessedBits(cells);
  noteOrdered(op, "store", bits, stated, [pointer, mapCell(pack(cells), (mask) => mask.resize(bits))]);
  storePlainly(op, pointer, cells, stated);
}

export function exchange(
  op: Translator,
  pointer: Cell,
  width: number,
  change: (old: Cell) => Cell,
  ordering?: Ordering,
): Cell {
  const stated = op.instruction.memory.at(0);
  const [old] = loadPlainly(op, pointer, plainShape(scalar(width)), stated);
  const next = change(old);
  storePlainly(op, pointer, [next], stated);
  noteOrdered(op, "update", width, ordering ?? stated, [pointer, next]);
  return old;
}
