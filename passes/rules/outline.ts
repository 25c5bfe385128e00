// A rule in brief: the opcodes that it matches and emits.
import type { InstructionMatcher, Rule } from "./rule.ts";

export interface RuleOutline {
  readonly id: number;
  readonly matches: string;
  readonly emits: string;
}

/** An intrinsic's name says more than G_INTRINSIC does. */
export function matchedNames({ instructions }: Rule): string {
  const nameOf = ({ opcodes, operands }: InstructionMatcher): string => {
    for (const checks of operands) for (const check of checks) if (check.kind === "intrinsic") return check.name;
    return opcodes[0];
  };
  return instructions.map(nameOf).join(" ");
}

/** The opcodes of the new instructions, in order. */
export function emittedOpcodes({ actions }: Rule): string[] {
  return actions.flatMap((action) => (action.kind === "build" ? action.opcode : []));
}

export function outlineOf(rule: Rule): RuleOutline {
  return { id: rule.id, matches: matchedNames(rule), emits: emittedOpcodes(rule).join(" ") };
}
