// What a run has covered.

import type { PairVerdict } from "../equiv/generated.ts";
import type { Aims } from "./aim.ts";
import type { Outcome } from "./examiner.ts";

const SHOWN_DOUBTS = 3;

export class Tally {
  readonly functions: Record<Outcome["kind"], number> = { compiled: 0, "given up": 0, refused: 0, failed: 0 };
  readonly verdicts: Record<PairVerdict["kind"], number> = { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 };
  /** How often each reason left a comparison undecided. */
  readonly doubts = new Map<string, number>();
  /** Failures that time left no room to look at, and those that did not fail again. */
  unexamined = 0;
  unconfirmed = 0;

  get total(): number {
    return Object.values(this.functions).reduce((sum, each) => sum + each);
  }

  addVerdict({ kind, detail }: PairVerdict): void {
    this.verdicts[kind]++;
    if (kind === "UNKNOWN") this.doubts.set(detail, (this.doubts.get(detail) ?? 0) + 1);
  }
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function summaryOf(
  { total, functions, verdicts, doubts, unexamined, unconfirmed }: Tally,
  aims?: Aims,
): string[] {
  const commonest = [...doubts]
    .sort(([a, many], [b, more]) => more - many || a.localeCompare(b))
    .slice(0, SHOWN_DOUBTS);
  const refused = functions.refused > 0 ? `, ${functions.refused} not read by llc` : "";
  return [
    `Functions: ${total}, of which ${functions.compiled} compiled, ${functions["given up"]} given up on, ${functions.failed} failed${refused}`,
    `Comparisons: ${verdicts.SAME} same, ${verdicts.DIFFERENT} different, ${verdicts.UNKNOWN} unknown`,
    ...commonest.map(([reason, count]) => `  ${count}: ${reason}`),
    ...(aims?.progress.rules ? [`Rules reached: about ${aims.progress.reached} of ${aims.progress.rules}`] : []),
    ...(unconfirmed > 0 ? [`${counted(unconfirmed, "failure")} did not happen again`] : []),
    ...(unexamined > 0 ? [`Time ran out before ${counted(unexamined, "more failure")} could be looked at`] : []),
  ];
}
