// The memory operands that a matched instruction may have.

import { satisfiesOrdering } from "../rules/matcher/checks.ts";
import { checkOf, checksOf } from "../rules/queries.ts";
import type { AtomicOrdering, InstructionCheck, InstructionMatcher } from "../rules/rule.ts";
import type { InstructionInfo } from "../target/data.ts";
import { opcodeSet } from "../target/opcode-names.ts";
import { extensionOfLoad, hasTrait, seemsToHave } from "../target/opcodes.ts";
import { s1, scalar, sizeInBytes, type Type } from "../target/types.ts";

const MEMORY_CHECKS = new Set(["ordering", "memorySize", "memoryVersusType", "addressSpace", "alignment"]);
/** Tried first to last. */
const ORDERINGS = ["not_atomic", "monotonic", "acquire", "release", "acq_rel", "seq_cst", "unordered"] as const;
export const LOADS = opcodeSet("G_LOAD G_SEXTLOAD G_ZEXTLOAD");
const ACCESS_TYPES = [...[8, 16, 32, 64, 128].map(scalar), s1];

export function isMemoryCheck({ kind }: { kind: string }): boolean {
  return MEMORY_CHECKS.has(kind);
}

/** Whether the test's instruction needs a memory operand. C++ predicates on a load or store tend to read it. */
export function needsAccess({ checks }: InstructionMatcher, { name, flags }: InstructionInfo): boolean {
  if (checks.some(isMemoryCheck) || seemsToHave(name, "access", /^G_\w*(LOAD|STORE)$/)) return true;
  return checkOf(checks, "code") !== undefined && (flags.mayLoad === true || flags.mayStore === true);
}

/** The orderings that the checks and the verifier allow, the weakest first. */
export function orderingsFor({ opcodes: [opcode], checks }: InstructionMatcher): AtomicOrdering[] {
  const forbidden = opcode === "G_STORE" ? ["acquire", "acq_rel"] : LOADS.has(opcode) ? ["release", "acq_rel"] : [];
  const tests = checksOf(checks, "ordering");
  const passes = (ordering: AtomicOrdering): boolean => tests.every((check) => satisfiesOrdering(check, { ordering }));
  const allowed = ORDERINGS.filter((ordering) => !forbidden.includes(ordering) && passes(ordering));
  const isAtomicOnly = hasTrait(opcode, "atomic");
  return isAtomicOnly ? allowed.sort((a, b) => Number(a === "not_atomic") - Number(b === "not_atomic")) : allowed;
}

function fits(check: InstructionCheck, access: Type, value: Type | undefined): boolean {
  if (check.kind === "memorySize") return !access.scalable && sizeInBytes(access) === check.bytes;
  if (check.kind !== "memoryVersusType") return true;
  return value !== undefined && (check.relation === "equal" ? access === value : access.bits < value.bits);
}

/** `value` is the type of operand 0. */
export function accessTypesFor({ opcodes: [opcode], checks }: InstructionMatcher, value: Type | undefined): Type[] {
  const sized = checksOf(checks, "memorySize").map(({ bytes }) => scalar(8 * bytes));
  const isExtended = extensionOfLoad(opcode) !== "G_ANYEXT";
  const widest =
    value && seemsToHave(opcode, "access", /LOAD|STORE|ATOMIC/) ? value.bits - Number(isExtended) : Infinity;
  const types = new Set([...(value ? [value] : []), ...ACCESS_TYPES, ...sized]);
  return [...types].filter((type) => type.bits <= widest && checks.every((check) => fits(check, type, value)));
}

/** The natural alignment, then the smallest that the checks allow. */
export function alignmentsFor({ checks }: InstructionMatcher, type: Type): number[] {
  const least = Math.max(1, ...checksOf(checks, "alignment").map(({ atLeast }) => atLeast));
  return [...new Set([Math.max(least, 2 ** Math.ceil(Math.log2(sizeInBytes(type)))), least])];
}
