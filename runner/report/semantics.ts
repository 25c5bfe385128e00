// What `--verify-semantics` adds to the summary.
import { PROVED, type Verdict } from "../../passes/semantics/verdict.ts";
import type { Outcome } from "../model.ts";

const SHOWN_REASONS = 10;

export interface SemanticsReport {
  readonly text: string;
  /** How many verdicts are SAME or DIFFERENT. */
  readonly decided: number;
}

export function semanticsReport(outcomes: readonly Outcome[]): SemanticsReport {
  const counts = { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 };
  const [unknown, unchecked]: string[][] = [[], []];
  let proved = 0;
  const differences = new Set<string>();
  for (const { test, result } of outcomes) {
    for (const attachment of result.attachments ?? []) {
      if (attachment.kind === "unchecked") unchecked.push(`${attachment.data as string}: not checked`);
      if (attachment.kind !== "semantics") continue;
      for (const { kind, name, detail } of attachment.data as Verdict[]) {
        counts[kind]++;
        if (detail === PROVED) proved++;
        if (kind === "UNKNOWN") unknown.push(`unknown: ${detail}`);
        if (kind === "DIFFERENT") differences.add(`DIFFERENT: ${name} in ${test.name}: ${detail}\n`);
      }
    }
  }
  const lines = [
    `\nSemantics: ${counts.SAME} same, ${counts.DIFFERENT} different, ${counts.UNKNOWN} unknown${proved > 0 ? `; ${proved} proved` : ""}\n`,
    ...commonestFirst(unknown).slice(0, SHOWN_REASONS),
    ...commonestFirst(unchecked),
    ...differences,
  ];
  return { text: lines.join(""), decided: counts.SAME + counts.DIFFERENT };
}

/** One line for each reason, with its count. */
function commonestFirst(reasons: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([reason, count]) => `${String(count).padStart(6)} ${reason}\n`);
}
