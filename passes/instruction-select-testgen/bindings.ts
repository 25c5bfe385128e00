// A rule can mention one value in several places: as an operand, as a nested result, and by a repeated name.
import { allChecks, checkOf } from "../rules/queries.ts";
import type { OperandCheck, Rule } from "../rules/rule.ts";
import { type Type, typeNamed } from "../target/types.ts";

/** One value of a rule, with the checks of all the places that mention it. */
export interface Binding {
  /** The first of those places. */
  readonly instruction: number;
  readonly operand: number;
  readonly checks: OperandCheck[];
}

/** Parallel to the rule's instructions and their operands. */
export type Bindings = readonly (readonly Binding[])[];

export function bindingsOf({ instructions }: Rule): Bindings {
  const bindings: Binding[][] = instructions.map(() => []);
  const visit = (instruction: number, result?: Binding): void => {
    for (const [operand, checks] of instructions[instruction].operands.entries()) {
      const same = checkOf(checks, "same");
      const earlier = same?.as;
      const shared = operand === 0 && result ? result : earlier && bindings[earlier.instruction][earlier.operand];
      const binding = shared ?? { instruction, operand, checks: [] };
      bindings[instruction][operand] = binding;
      for (const check of checks) if (check !== same) binding.checks.push(check);
      const nested = checkOf(checks, "definedBy");
      if (nested) visit(nested.instruction, binding);
    }
  };
  visit(0);
  return bindings;
}

/** Whether the places of one binding may hold different registers that copies connect. */
export function looksThroughCopies(rule: Rule): boolean {
  return allChecks(rule).some((check) => "throughCopies" in check && check.throughCopies);
}

/** The type that an operand's checks name. Pointers are checked in another way. */
export function typeIn(checks: readonly OperandCheck[]): Type | undefined {
  const check = checkOf(checks, "type");
  return check && typeNamed(check.type);
}
