// Reports which rules a suite reached, from the log that its llc calls wrote.

import { readFileSync } from "node:fs";
import { addTo, getOrAdd } from "../../support/maps.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { CoverageEntry } from "../instruction-select/coverage.ts";
import { TargetCode } from "../instruction-select/target-code.ts";
import { type LoadedTarget, loadTarget } from "../load/load.ts";
import type { TargetPlugin } from "../load/plugin.ts";
import { ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { percent, shortPath } from "./rules/listing.ts";

/** Groups the log's entries by .td description, since triples that share one share its rules. */
function readLog(log: string): { first: CoverageEntry; counts: Map<number, number> }[] {
  const groups = new Map<string, { first: CoverageEntry; counts: Map<number, number> }>();
  // A test that timed out may have left the last line unfinished.
  for (const line of readFileSync(log, "utf8").split("\n").slice(0, -1)) {
    const entry = JSON.parse(line) as CoverageEntry;
    const key = JSON.stringify([entry.name, entry.source.td, entry.source.llvmSrc]);
    const { counts } = getOrAdd(groups, key, () => ({ first: entry, counts: new Map<number, number>() }));
    for (const index of entry.rules) counts.set(index, (counts.get(index) ?? 0) + 1);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

function totalsOf(target: LoadedTarget, rules: readonly Rule[], counts: Map<number, number>, cwd: string): string {
  const byFile = new Map<string, Rule[]>();
  for (const rule of rules) addTo(byFile, rule.file, rule);
  const column = ({ length }: readonly Rule[]): string => String(length).padStart(String(rules.length).length);
  const rows = Array.from(
    byFile,
    ([file, all]) =>
      `  ${column(all.filter(({ index }) => counts.has(index)))} of ${column(all)}  ${shortPath(file, cwd)}\n`,
  );
  const reached = `${counts.size} of ${rules.length} rules reached (${percent(counts.size, rules.length)}%)`;
  return `Rule coverage of ${target.name}${target.isBuiltIn ? " (built in)" : ""}: ${reached}\n${rows.join("")}`;
}

function lineFor(rule: Rule, count: number, code: TargetCode, cwd: string): string {
  const missed = count === 0 && code.missingCode(rule).length > 0 ? "unavailable" : "never reached";
  const verdict = count === 0 ? missed : `reached ${count} time${count === 1 ? "" : "s"}`;
  return `${shortPath(rule.file, cwd)}:${rule.line}: ${verdict}: ${ruleName(rule)} ${rule.source}\n`;
}

/** A line for each rule of each description that the log names, then their totals. */
export async function coverageReport(
  log: string,
  plugins: readonly TargetPlugin[],
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
): Promise<string> {
  let [lines, totals] = ["", ""];
  for (const { first, counts } of readLog(log)) {
    const target = await loadTarget({ plugins, triple: first.triple, source: first.source, env });
    const [code, loaded] = [await TargetCode.of(target), await target.rules()];
    const rules = loaded.all().toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
    for (const rule of rules) lines += lineFor(rule, counts.get(rule.index) ?? 0, code, cwd);
    totals += totalsOf(target, rules, counts, cwd);
  }
  if (totals) return `${lines}\n${totals}`;
  return "Rule coverage: no test selected a function on the built-in llc (see --llc=builtin)\n";
}
