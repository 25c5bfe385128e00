// What `--verify-semantics` adds to the summary.
import type { Verdict } from "../../passes/equiv/check.ts";
import type { Outcome } from "../model.ts";

const SHOWN_REASONS = 10;

export function semanticsReport(outcomes: readonly Outcome[]): string {
  const counts = { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 };
  const reasons = new Map<string, number>();
  const differences = new Set<string>();
  for (const { test, result } of outcomes) {
    const verdicts = (result.attachments ?? []).flatMap(({ kind, data }) =>
      kind === "semantics" ? (data as Verdict[]) : [],
    );
    for (const { kind, name, detail } of verdicts) {
      counts[kind]++;
      if (kind === "UNKNOWN") reasons.set(detail, (reasons.get(detail) ?? 0) + 1);
      if (kind === "DIFFERENT") differences.add(`DIFFERENT: ${name} in ${test.name}: ${detail}\n`);
    }
  }
  const commonest = [...reasons].sort(([, a], [, b]) => b - a).slice(0, SHOWN_REASONS);
  return [
    `\nSemantics: ${counts.SAME} same, ${counts.DIFFERENT} different, ${counts.UNKNOWN} unknown\n`,
    ...commonest.map(([reason, count]) => `${String(count).padStart(6)} unknown: ${reason}\n`),
    ...differences,
  ].join("");
}
