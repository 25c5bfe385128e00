// What a run has covered.
import type { Aims } from "./aim.ts";
import type { Tally } from "./campaign.ts";

const SHOWN_DOUBTS = 3;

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
