// The addresses of symbols, stack objects, tables and blocks.
import type { Block } from "../../mir/block.ts";
import { constantElements } from "../../mir/ir/constants.ts";
import type { IrGlobal } from "../../mir/ir/module.ts";
import type { Operand } from "../../mir/operands.ts";
import { NoMeaningError } from "../hooks.ts";
import { cellOf } from "../machine/cell.ts";
import { join, reverse, type Term } from "../terms/term.ts";
import type { Translator } from "../translate.ts";

/** The least distance between two symbols, whose sizes tests seldom mean. Narrow address spaces have less room. */
const spacingOf = (width: number): number => (width < 32 ? 64 : 4096);

function symbol(
  op: Translator,
  name: string,
  width: number,
  more?: { size?: number; align?: number; mayBeNull?: boolean; isConstant?: boolean },
): Term {
  const { size = 0, align = 1, mayBeNull, isConstant } = more ?? {};
  return op.world.object(name, width, {
    size: Math.max(size, spacingOf(width)),
    align,
    mayBeNull,
    isConstant,
    visibility: "shared",
  }).address;
}

/** A variable that states no alignment has that of its type. */
function globalAddress(op: Translator, global: IrGlobal, width: number): Term {
  if (global.kind === "alias" || global.kind === "ifunc")
    throw new NoMeaningError(`the ${global.kind} @${global.name} has no meaning yet`);
  const { dataLayout } = op.fn;
  const type = global.kind === "variable" && global.valueType.kind !== "unsized" ? global.valueType : undefined;
  const [size, align] = [type && dataLayout.allocSizeOf(type), global.align ?? (type && dataLayout.alignOf(type))];
  return symbol(op, `@${global.name}`, width, {
    size,
    align,
    mayBeNull: global.linkage === "extern_weak",
    isConstant: global.kind === "variable" && global.isConstant,
  });
}

export function blockAddress(op: Translator, block: Block, width: number): Term {
  const label = block.attributes.irAddressTaken;
  return (
    op.blockAddresses.get(block) ??
    symbol(op, label ? `%ir-block.${label.name} of @${op.fn.name}` : `%bb.${block.number}`, width).resize(width)
  );
}

function stackAddress(op: Translator, index: number, width: number): Term {
  const { frame } = op.fn;
  const { size, align, offset } = frame.object(index);
  if (index < 0) return symbol(op, "the arguments", width, { align: frame.stackAlign }).add(offset);
  const visibility = op.isBefore ? "private" : "hidden";
  return op.world.object(`%stack.${index}`, width, {
    size: size || spacingOf(width),
    align,
    isBounded: size > 0,
    visibility,
  }).address;
}

/** Each version stores the contents on entry. Equal tables have one address. */
function table(
  op: Translator,
  name: string,
  width: number,
  align: number,
  elementsAt: (address: Term) => Term[],
  size: number,
): Term {
  const { address } = op.world.object(name, width, { size, align, isBounded: true, visibility: "hidden" });
  const elements = elementsAt(address).map((each) => (op.fn.dataLayout.isBigEndian ? reverse(each, 8) : each));
  const access = { address, size, align, addressSpace: 0, isIntoObject: true, isIntoOwnObject: true };
  op.onEntry(name, { kind: "store", access, value: cellOf(join(elements)) });
  return address;
}

function pooledConstant(op: Translator, index: number, width: number): Term {
  const { value: text, align } = op.fn.constants.entries[index];
  const elements = constantElements(text);
  if (!elements?.every(({ value }) => value !== undefined))
    throw new NoMeaningError(`the constant '${text}' has no meaning yet`);
  const terms = elements.map((each) => op.terms.constant(each.width, each.value!));
  return table(op, `the constant ${text}`, width, align, () => terms, join(terms).width / 8);
}

function jumpTable(op: Translator, index: number, width: number): Term {
  const [kind = "", blocks] = [op.fn.jumpTableKind, op.fn.jumpTables[index]];
  if (blocks.length === 0) throw new NoMeaningError("an empty jump table has no meaning");
  const entryWidth = kind === "block-address" ? width : kind.endsWith("64") ? 64 : 32;
  // Blocks lie where an entry reaches them: near the table, or else low in memory.
  const entryOf = (block: Block, address: Term): Term => {
    const entry = op.world.object(`the entry for %bb.${block.number}`, entryWidth, {
      size: 1,
      align: 1,
      visibility: "shared",
    }).address;
    op.blockAddresses.set(block, entry.resize(width, true).add(kind.startsWith("label-difference") ? address : 0));
    return entry;
  };
  const entries = (address: Term): Term[] => blocks.map((block) => entryOf(block, address));
  return table(op, `%jump-table.${index}`, width, entryWidth / 8, entries, (blocks.length * entryWidth) / 8);
}

function baseOf(op: Translator, operand: Operand, width: number): Term {
  switch (operand.kind) {
    case "global":
      return globalAddress(op, operand.global, width);
    case "externalSymbol":
    case "mcSymbol":
      return symbol(op, `@${operand.name}`, width);
    case "blockAddress":
      return symbol(op, `%ir-block.${operand.block.name} of @${operand.owner.name}`, width);
    case "frameIndex":
      return stackAddress(op, operand.index, width);
    case "constantPool":
      return pooledConstant(op, operand.index, width);
    case "jumpTable":
      return jumpTable(op, operand.index, width);
    default:
      throw new NoMeaningError(`an operand of kind '${operand.kind}' has no address`);
  }
}

export function addressOf(op: Translator, operand: Operand, width: number): Term {
  return baseOf(op, operand, width)
    .resize(width)
    .add(("offset" in operand && operand.offset) || 0n);
}
