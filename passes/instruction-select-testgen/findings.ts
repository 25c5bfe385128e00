// What testgen concludes about a rule.
import type { Rule } from "../rules/rule.ts";
import type { SearchNode } from "./search.ts";

export const VERDICTS = ["covered", "dead", "impossible", "no-bank", "undecided"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The verdict of each group. Every rule is in exactly one group. */
export const GROUPS = {
  confirmed: "covered",
  "hidden by earlier rules": "dead",
  "contradictory features": "impossible",
  "contradictory checks": "impossible",
  "matches only invalid MIR": "impossible",
  "no register bank": "no-bank",
  unconfirmed: "undecided",
  "needs another triple or option": "undecided",
  "taken by a hook": "undecided",
  "behind a rule with no bank": "undecided",
  "result in too narrow a class": "undecided",
  "no way past earlier rules": "undecided",
  "no matching operands": "undecided",
} as const satisfies Record<string, Verdict>;

export type Group = keyof typeof GROUPS;

export interface Finding {
  readonly rule: Rule;
  readonly group: Group;
  /** Absent for a confirmed test. */
  readonly reason?: string;
  readonly hiddenBy?: readonly Rule[];
  /** Where the search ended, if there was one. */
  readonly node?: SearchNode;
}

export function hasTest({ group }: Finding): boolean {
  return group === "confirmed" || group === "unconfirmed";
}
