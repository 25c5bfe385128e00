// Small questions about a rule.
import type { BuildAction, InstructionCheck, InstructionMatcher, OperandCheck, Rule } from "./rule.ts";

export type Check = InstructionCheck | OperandCheck;
export type CheckOf<Kind extends Check["kind"]> = Extract<Check, { kind: Kind }>;

/** The first check of this kind. */
export function checkOf<Kind extends Check["kind"]>(checks: readonly Check[], kind: Kind): CheckOf<Kind> | undefined {
  for (const check of checks) if (check.kind === kind) return check as CheckOf<Kind>;
  return undefined;
}

export function checksOf<Kind extends Check["kind"]>(checks: readonly Check[], kind: Kind): CheckOf<Kind>[] {
  return checks.filter((check): check is CheckOf<Kind> => check.kind === kind);
}

export function allChecks({ instructions }: Rule): Check[] {
  const all: Check[] = [];
  for (const { checks, operands } of instructions) for (const each of [checks, ...operands]) all.push(...each);
  return all;
}

export function intrinsicOf({ operands }: InstructionMatcher): string | undefined {
  return checkOf(operands.find((checks) => checkOf(checks, "intrinsic")) ?? [], "intrinsic")?.name;
}

/** The actions that build an instruction. */
export function buildsOf({ actions }: Rule): BuildAction[] {
  return actions.filter((action) => action.kind === "build");
}

export function ruleName({ index, id }: Pick<Rule, "index" | "id">): string {
  return `rule ${index} (id ${id})`;
}
