import type { MachineFunction } from "../function.ts";
import { escapeString, spellName } from "../ir/names.ts";
import { alignmentOf, type MemoryOperand, type PointerBase } from "../memory.ts";
import { sizeInBytes } from "../types.ts";
import { inOrder, showFrameIndex, showGlobal, showOffset } from "./operands.ts";

export function showMemoryOperand(fn: MachineFunction, access: MemoryOperand): string {
  const { type, base, offset, baseAlign } = access;
  const align = alignmentOf(access);
  const words = [
    access.isVolatile && "volatile",
    access.isNonTemporal && "non-temporal",
    access.isDereferenceable && "dereferenceable",
    access.isInvariant && "invariant",
    ...inOrder(access.targetFlags ?? [], fn.module.conventions.memoryFlags).map((flag) => `"${flag}"`),
    access.isLoad && "load",
    access.isStore && "store",
    access.syncScope && `syncscope("${escapeString(access.syncScope)}")`,
    access.ordering,
    access.failureOrdering,
    type ? `(${type.name})` : "unknown-size",
  ];
  if (base || offset !== 0) {
    words.push(access.isLoad ? (access.isStore ? "on" : "from") : "into", showBase(fn, base) + showOffset(offset));
  }
  const parts = [
    words.filter(Boolean).join(" "),
    (!type || (type.bits > 0 && align !== sizeInBytes(type))) && `align ${BigInt(align)}`,
    align !== baseAlign && `basealign ${BigInt(baseAlign)}`,
    access.tbaa && `!tbaa ${access.tbaa.reference}`,
    access.aliasScope && `!alias.scope ${access.aliasScope.reference}`,
    access.noAlias && `!noalias ${access.noAlias.reference}`,
    access.range && `!range ${access.range.reference}`,
    access.addressSpace && `addrspace ${access.addressSpace}`,
  ];
  return `(${parts.filter(Boolean).join(", ")})`;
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
