// The checks that stand for a fragment's predicate.
import type { InstructionCheck } from "../matchers.ts";
import type { FragmentPredicate } from "../patterns/predicates.ts";
import type { TypeTable } from "../patterns/type-sets.ts";
import { lowLevelType } from "../patterns/value-types.ts";
import type { ImportContext, NodeEquivalent } from "./context.ts";
import { skip } from "./skip.ts";

/** Whether GlobalISel has a counterpart for the predicate, when it is on the root of a pattern. */
export function suitsRoot(cx: ImportContext, predicate: FragmentPredicate): boolean {
  const { access } = predicate;
  if (predicate.immediate || predicate.code || predicate.useCounts.length > 0) return true;
  if (predicate.extension || predicate.truncates !== undefined) return true;
  if (!access) return false;
  if (predicate.memoryType && (access !== "store" || cx.has("rootsSizedStores"))) return true;
  if (predicate.addressSpaces.length > 0 || predicate.minAlignment > 0) return true;
  return access === "atomic" ? predicate.ordering !== undefined : predicate.isUnindexed;
}

/**
 * What the fields about memory ask for, or nothing if none of them applies. As in LLVM, the first field that applies
 * is the only one checked, which is why its own fragments set one each.
 */
export function memoryChecks(
  predicate: FragmentPredicate,
  equivalent: NodeEquivalent | undefined,
  types: TypeTable,
): InstructionCheck[] | undefined {
  const { access, addressSpaces, minAlignment, extension, truncates, memoryType, ordering } = predicate;
  const versusType = (relation: "equal" | "smaller"): InstructionCheck[] => [{ kind: "memoryVersusType", relation }];
  if (access) {
    if (addressSpaces.length > 0) return [{ kind: "addressSpace", anyOf: addressSpaces }];
    if (minAlignment > 0) return [{ kind: "alignment", atLeast: minAlignment }];
  }
  if (access === "load" || access === "atomic") {
    if (extension === "none") return versusType("equal");
    if (extension === "any") return versusType("smaller");
  }
  if (access === "store" && truncates === false) return versusType("equal");
  if (access === "store" && truncates && !memoryType) return versusType("smaller");
  // G_SEXTLOAD and G_ZEXTLOAD already imply these.
  if (extension === "sign" && equivalent?.ifSignExtend) return [];
  if (extension === "zero" && equivalent?.ifZeroExtend) return [];
  if (access && memoryType) {
    const type = types.valueType(memoryType);
    if (!lowLevelType(type)) skip(`its memory type ${type.name} has no low-level type`);
    return [{ kind: "memorySize", bytes: Math.ceil(type.size / 8) }];
  }
  if (access && access !== "atomic" && predicate.isUnindexed) return [];
  return ordering && (access === "atomic" || ordering.relation !== "is") ? [ordering] : undefined;
}
