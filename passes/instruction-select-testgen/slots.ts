// A rule names one value in several places: as an operand, as the result of a nested instruction, and where it repeats.
import { allChecks, checkOf } from "../rules/queries.ts";
import type { OperandCheck, Rule } from "../rules/rule.ts";

/** One value of a rule, with all that is asked of it. */
export interface Slot {
  /** Where it is first named. */
  readonly instruction: number;
  readonly operand: number;
  readonly checks: OperandCheck[];
}

/** Parallel to the rule's instructions and their operands. */
export type Slots = readonly (readonly Slot[])[];

export function slotsOf({ instructions }: Rule): Slots {
  const slots: Slot[][] = instructions.map(() => []);
  const visit = (instruction: number, result?: Slot): void => {
    for (const [operand, checks] of instructions[instruction].operands.entries()) {
      const same = checkOf(checks, "same");
      const earlier = same?.as;
      const shared = operand === 0 && result ? result : earlier && slots[earlier.instruction][earlier.operand];
      const slot = shared ?? { instruction, operand, checks: [] };
      slots[instruction][operand] = slot;
      for (const check of checks) if (check !== same) slot.checks.push(check);
      const nested = checkOf(checks, "definedBy");
      if (nested) visit(nested.instruction, slot);
    }
  };
  visit(0);
  return slots;
}

/** Whether the places of one slot may hold different registers, which copies connect. */
export function looksThroughCopies(rule: Rule): boolean {
  return allChecks(rule).some((check) => "throughCopies" in check && check.throughCopies);
}
