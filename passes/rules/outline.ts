// A rule in brief: the opcodes that it matches and emits.
import { buildsOf, intrinsicOf } from "./queries.ts";
import type { Rule } from "./rule.ts";

export interface RuleOutline {
  readonly id: number;
  readonly matches: string;
  readonly emits: string;
}

/** An intrinsic's name says more than G_INTRINSIC does. */
export function matchedNames({ instructions }: Rule): string {
  return instructions.map((matcher) => intrinsicOf(matcher) ?? matcher.opcodes[0]).join(" ");
}

/** The opcodes of the new instructions, in order. */
export function emittedOpcodes(rule: Rule): string[] {
  return buildsOf(rule).map(({ opcode }) => opcode);
}

export function outlineOf(rule: Rule): RuleOutline {
  return { id: rule.id, matches: matchedNames(rule), emits: emittedOpcodes(rule).join(" ") };
}
