// What a fragment requires of its node, beyond its shape.

import type { TdRecord } from "../../tablegen/index.ts";
import type { AtomicOrdering, ImmediatePredicate, Snippet } from "../matchers.ts";
import type { CheckOf } from "../queries.ts";

export interface FragmentPredicate {
  /** The name of the fragment. */
  readonly name: string;
  readonly immediate: ImmediatePredicate | undefined;
  /** GISelPredicateCode and GISelLeafPredicateCode. */
  readonly code: Snippet | undefined;
  readonly leafCode: Snippet | undefined;
  /** PredicateCodeUsesOperands. */
  readonly usesOperands: boolean;
  readonly useCounts: readonly (0 | 1)[];
  readonly access: "load" | "store" | "atomic" | undefined;
  readonly isUnindexed: boolean;
  readonly extension: "none" | "any" | "sign" | "zero" | undefined;
  readonly truncates: boolean | undefined;
  readonly memoryType: TdRecord | undefined;
  readonly addressSpaces: readonly number[];
  readonly minAlignment: number;
  readonly ordering: CheckOf<"ordering"> | undefined;
}

const ACCESSES = { IsLoad: "load", IsStore: "store", IsAtomic: "atomic" } as const;
const EXTENSIONS = { IsNonExtLoad: "none", IsAnyExtLoad: "any", IsSignExtLoad: "sign", IsZeroExtLoad: "zero" } as const;
const USE_COUNTS = { HasNoUse: 0, HasOneUse: 1 } as const;
const ORDERINGS: Readonly<Record<string, AtomicOrdering>> = {
  IsAtomicOrderingMonotonic: "monotonic",
  IsAtomicOrderingAcquire: "acquire",
  IsAtomicOrderingRelease: "release",
  IsAtomicOrderingAcquireRelease: "acq_rel",
  IsAtomicOrderingSequentiallyConsistent: "seq_cst",
};
/** These fields say "at least" when true, and "weaker than" when false. */
const BOUNDS = { IsAtomicOrderingAcquireOrStronger: "acquire", IsAtomicOrderingReleaseOrStronger: "release" } as const;

function flagged<T>(fragment: TdRecord, meanings: Readonly<Record<string, T>>): T[] {
  return Object.keys(meanings)
    .filter((field) => fragment.findBit(field))
    .map((field) => meanings[field]);
}

function orderingOf(fragment: TdRecord): CheckOf<"ordering"> | undefined {
  const [exact] = flagged(fragment, ORDERINGS);
  if (exact) return { kind: "ordering", relation: "is", ordering: exact };
  for (const [field, ordering] of Object.entries(BOUNDS)) {
    const atLeast = fragment.findBit(field);
    if (atLeast !== undefined) return { kind: "ordering", relation: atLeast ? "atLeast" : "weakerThan", ordering };
  }
  return undefined;
}

/** `undefined` for a fragment with no predicate. As in LLVM, GISelPredicateCode alone does not count as one. */
export function readPredicate(fragment: TdRecord): FragmentPredicate | undefined {
  const { name } = fragment;
  const snippet = (field: string): Snippet | undefined => {
    const code = fragment.findString(field);
    return code ? { name, code } : undefined;
  };
  const accesses = flagged(fragment, ACCESSES);
  const useCounts = flagged(fragment, USE_COUNTS);
  const immediate = snippet("ImmediateCode");
  if (accesses.length === 0 && useCounts.length === 0 && !immediate && !snippet("PredicateCode")) return undefined;
  if (accesses.length > 1) throw fragment.error("IsLoad, IsStore, and IsAtomic are mutually exclusive");

  const input = fragment.findBit("IsAPInt") ? "APInt" : fragment.findBit("IsAPFloat") ? "APFloat" : "int64_t";
  return {
    name,
    immediate: immediate && { ...immediate, input },
    code: snippet("GISelPredicateCode"),
    leafCode: snippet("GISelLeafPredicateCode"),
    usesOperands: fragment.findBit("PredicateCodeUsesOperands") ?? false,
    useCounts,
    access: accesses[0],
    isUnindexed: fragment.findBit("IsUnindexed") ?? false,
    extension: flagged(fragment, EXTENSIONS)[0],
    truncates: fragment.findBit("IsTruncStore"),
    memoryType: fragment.findRecord("MemoryVT"),
    addressSpaces: fragment.find("AddressSpaces") ? fragment.getInts("AddressSpaces") : [],
    minAlignment: fragment.findInt("MinAlignment") ?? 0,
    ordering: orderingOf(fragment),
  };
}
