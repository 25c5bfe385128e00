import { sizeInBytes } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import { escapeString, spellName } from "../ir/names.ts";
import { alignmentOf, type MemoryOperand, type PointerBase } from "../memory.ts";
import { inOrder, showFrameIndex, showGlobal, showOffset } from "./operands.ts";

export function showMemoryOperand(fn: MachineFunction, access: MemoryOperand): string {
  const { type, base, offset, baseAlign } = access;
  const align = alignmentOf(access);
  let text = "(";
  if (access.isVolatile) text += "volatile ";
  if (access.isNonTemporal) text += "non-temporal ";
  if (access.isDereferenceable) text += "dereferenceable ";
  if (access.isInvariant) text += "invariant ";
  if (access.targetFlags) {
    for (const flag of inOrder(access.targetFlags, fn.module.conventions.memoryFlags)) text += `"${flag}" `;
  }
  if (access.isLoad) text += "load ";
  if (access.isStore) text += "store ";
  if (access.syncScope) text += `syncscope("${escapeString(access.syncScope)}") `;
  if (access.ordering) text += `${access.ordering} `;
  if (access.failureOrdering) text += `${access.failureOrdering} `;
  text += type ? `(${type.name})` : "unknown-size";
  if (base || offset !== 0) {
    text += ` ${access.isLoad ? (access.isStore ? "on" : "from") : "into"} ${showBase(fn, base)}${showOffset(offset)}`;
  }
  if (!type || (type.bits > 0 && align !== sizeInBytes(type))) text += `, align ${BigInt(align)}`;
  if (align !== baseAlign) text += `, basealign ${BigInt(baseAlign)}`;
  if (access.tbaa) text += `, !tbaa ${access.tbaa.reference}`;
  if (access.aliasScope) text += `, !alias.scope ${access.aliasScope.reference}`;
  if (access.noAlias) text += `, !noalias ${access.noAlias.reference}`;
  if (access.noAliasAddressSpace) text += `, !noalias.addrspace ${access.noAliasAddressSpace.reference}`;
  if (access.range) text += `, !range ${access.range.reference}`;
  if (access.addressSpace) text += `, addrspace ${access.addressSpace}`;
  return `${text})`;
}

function showBase(fn: MachineFunction, base: PointerBase | undefined): string {
  switch (base?.kind) {
    case undefined:
      return "unknown-address";
    case "value":
      return `%ir.${spellName(base.value.name)}`;
    case "global":
      return showGlobal(base.global);
    case "constant":
      return `\`${base.text}\``;
    case "frameIndex":
      return showFrameIndex(fn, base.index);
    case "callEntry":
      return `call-entry ${typeof base.callee === "string" ? `&${spellName(base.callee)}` : showGlobal(base.callee)}`;
    case "custom":
      return `custom "${base.name}"`;
    default:
      return base!.kind;
  }
}
