// Which rules a suite reaches. Each llc appends to the log that MIRLIT_RULE_LOG names,
// so calls in workers and under bash all count.
import { appendFileSync } from "node:fs";
import type { TargetSource } from "../../support/target-settings.ts";
import type { Rule } from "../rules/rule.ts";
import type { Target } from "../target/target.ts";

/** A line of the log: one function that was selected. */
export interface CoverageEntry {
  readonly test: string;
  readonly name: string;
  readonly triple: string;
  readonly source: TargetSource;
  /** `Rule.index`, once for each time that the rule was applied. */
  readonly rules: readonly number[];
}

export function logCoverage(
  log: string,
  test: string,
  { name, triple, source }: Target,
  applied: readonly Rule[],
): void {
  const entry: CoverageEntry = { test, name, triple: triple.text, source, rules: applied.map(({ index }) => index) };
  appendFileSync(log, `${JSON.stringify(entry)}\n`);
}
