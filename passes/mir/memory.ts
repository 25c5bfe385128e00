// Memory operands. They are immutable: derive one with `{ ...access, type }` or `partOfAccess`.

import type { Type } from "../target/types.ts";
import type { IrGlobal, IrLocal, Metadata } from "./ir/module.ts";

export const ATOMIC_ORDERINGS = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] as const;
export type AtomicOrdering = (typeof ATOMIC_ORDERINGS)[number];

/** What an address is known to point into. */
export type PointerBase =
  | { readonly kind: "value"; readonly value: IrLocal }
  | { readonly kind: "global"; readonly global: IrGlobal }
  /** An IR constant with its type, such as `ptr undef`. */
  | { readonly kind: "constant"; readonly text: string }
  | { readonly kind: "frameIndex"; readonly index: number }
  | { readonly kind: "stack" | "got" | "jump-table" | "constant-pool" }
  | { readonly kind: "callEntry"; readonly callee: IrGlobal | string }
  | { readonly kind: "custom"; readonly name: string };

export interface MemoryOperand {
  readonly isLoad: boolean;
  readonly isStore: boolean;
  /** Absent for `unknown-size`. */
  readonly type: Type | undefined;
  /** Of the base, in bytes. `alignmentOf` gives that of the access. */
  readonly baseAlign: number;
  readonly base?: PointerBase;
  readonly offset: number;
  readonly addressSpace: number;
  readonly isVolatile?: boolean;
  readonly isNonTemporal?: boolean;
  readonly isDereferenceable?: boolean;
  readonly isInvariant?: boolean;
  readonly targetFlags?: readonly string[];
  /** Absent when the access is not atomic. */
  readonly ordering?: AtomicOrdering;
  readonly failureOrdering?: AtomicOrdering;
  readonly syncScope?: string;
  readonly tbaa?: Metadata;
  readonly aliasScope?: Metadata;
  readonly noAlias?: Metadata;
  readonly noAliasAddressSpace?: Metadata;
  readonly range?: Metadata;
}

/** The alignment of an address that lies `offset` bytes from one aligned to `align`. */
export function commonAlignment(align: number, offset: number): number {
  let common = align;
  while (common > 1 && offset % common !== 0) common /= 2;
  return common;
}

export function alignmentOf(access: MemoryOperand): number {
  return commonAlignment(access.baseAlign, access.offset);
}

/** The access of `type` that lies `offset` bytes into another. What was known of the value's range is dropped. */
export function partOfAccess(access: MemoryOperand, offset: number, type: Type | undefined): MemoryOperand {
  const baseAlign = access.base ? access.baseAlign : commonAlignment(access.baseAlign, offset);
  return { ...access, type, baseAlign, offset: access.offset + offset, range: undefined };
}

/** A plain load or store, with whatever else `details` says. */
export function memoryAccess(
  direction: "load" | "store",
  type: Type | undefined,
  baseAlign: number,
  details?: Partial<MemoryOperand>,
): MemoryOperand {
  const isLoad = direction === "load";
  return { isLoad, isStore: !isLoad, type, baseAlign, offset: 0, addressSpace: 0, ...details };
}
