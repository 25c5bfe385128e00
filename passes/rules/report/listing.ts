// What `mirlit rules` shows, whatever the format.
import type { Rule, RuleSet, SkippedPattern } from "../rule.ts";
import type { Obstacle } from "./availability.ts";

export interface ListedRule extends Rule {
  /** What keeps the built-in selector from running the rule. Empty if nothing does. */
  readonly unavailable: readonly Obstacle[];
}

export interface Listing {
  readonly target: string;
  /** Counts what the filters leave. */
  readonly summary: Summary;
  readonly rules: readonly ListedRule[];
  readonly skipped: readonly SkippedPattern[];
}

export interface Summary {
  readonly rules: number;
  readonly skipped: number;
  readonly unavailable: number;
  /** Rules with no feature condition that cannot be evaluated. */
  readonly withKnownFeatures: number;
}

/** The opcodes of the matched instructions, root first. */
export function matchedOpcodes({ instructions }: Rule): string[] {
  return instructions.map(({ opcodes }) => opcodes[0]);
}

/** The opcodes of the new instructions, in order. */
export function emittedOpcodes({ actions }: Rule): string[] {
  return actions.flatMap((action) => (action.kind === "build" ? action.opcode : []));
}

export function listRules(target: string, set: RuleSet, obstaclesOf: (rule: Rule) => readonly Obstacle[]): Listing {
  const rules = set.rules.map((rule) => ({ ...rule, unavailable: obstaclesOf(rule) }));
  const summary = {
    rules: rules.length,
    skipped: set.skipped.length,
    unavailable: rules.filter(({ unavailable }) => unavailable.length > 0).length,
    withKnownFeatures: rules.filter(({ unavailable }) => unavailable.every(({ kind }) => kind !== "feature")).length,
  };
  return { target, summary, rules, skipped: set.skipped };
}
