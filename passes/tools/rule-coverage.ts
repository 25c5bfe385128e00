// Reports which rules a suite reached, from the log that its llc calls wrote.

import { readFileSync } from "node:fs";
import { addTo, getOrAdd } from "../../support/maps.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { CoverageEntry } from "../instruction-select/coverage.ts";
import { TargetCode } from "../instruction-select/target-code.ts";
import { testNamer } from "../instruction-select-testgen/names.ts";
import type { CoverageFile } from "../instruction-select-testgen/reached.ts";
import { type LoadedTarget, loadTarget } from "../load/load.ts";
import type { TargetPlugin } from "../load/plugin.ts";
import { ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { percent, shortPath } from "./rules/listing.ts";

interface Group {
  readonly first: CoverageEntry;
  /** By `Rule.index`: a test's name for each time that the rule was applied. */
  readonly uses: Map<number, string[]>;
}

/** Of one rule, in the text. The file has them all. */
const TESTS_SHOWN = 3;

/** Groups the log's entries by .td description, since triples that share one share its rules. */
function readLog(log: string): Group[] {
  const groups = new Map<string, Group>();
  // A test that timed out may have left the last line unfinished.
  for (const line of readFileSync(log, "utf8").split("\n").slice(0, -1)) {
    const entry = JSON.parse(line) as CoverageEntry;
    const key = JSON.stringify([entry.name, entry.source.td, entry.source.llvmSrc]);
    const { uses } = getOrAdd(groups, key, () => ({ first: entry, uses: new Map<number, string[]>() }));
    for (const index of entry.rules) addTo(uses, index, entry.test);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

const distinct = (tests: readonly string[]): string[] => [...new Set(tests)].sort();

function totalsOf(target: LoadedTarget, rules: readonly Rule[], uses: Group["uses"], cwd: string): string {
  const byFile = new Map<string, Rule[]>();
  for (const rule of rules) addTo(byFile, rule.file, rule);
  const column = ({ length }: readonly Rule[]): string => String(length).padStart(String(rules.length).length);
  const rows = Array.from(
    byFile,
    ([file, all]) =>
      `  ${column(all.filter(({ index }) => uses.has(index)))} of ${column(all)}  ${shortPath(file, cwd)}\n`,
  );
  const reached = `${uses.size} of ${rules.length} rules reached (${percent(uses.size, rules.length)}%)`;
  return `Rule coverage of ${target.name}${target.isBuiltIn ? " (built in)" : ""}: ${reached}\n${rows.join("")}`;
}

function lineFor(rule: Rule, uses: readonly string[], code: TargetCode, cwd: string): string {
  const [count, tests] = [uses.length, distinct(uses)];
  const more = tests.length > TESTS_SHOWN ? [`and ${tests.length - TESTS_SHOWN} more`] : [];
  const by = [...tests.slice(0, TESTS_SHOWN), ...more].map((test) => `    ${test}\n`).join("");
  const missed = count === 0 && code.missingCode(rule).length > 0 ? "unavailable" : "never reached";
  const verdict = count === 0 ? missed : `reached ${count} time${count === 1 ? "" : "s"}`;
  return `${shortPath(rule.file, cwd)}:${rule.line}: ${verdict}: ${ruleName(rule)} ${rule.source}\n${by}`;
}

/** A line for each rule of each description that the log names, then their totals. */
export async function coverageReport(
  log: string,
  plugins: readonly TargetPlugin[],
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
): Promise<{ text: string; json: string }> {
  let [lines, totals] = ["", ""];
  const targets: CoverageFile["targets"][number][] = [];
  for (const { first, uses } of readLog(log)) {
    const target = await loadTarget({ plugins, triple: first.triple, source: first.source, env });
    const [code, loaded] = [await TargetCode.of(target), await target.rules()];
    const rules = loaded.all().toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
    for (const rule of rules) lines += lineFor(rule, uses.get(rule.index) ?? [], code, cwd);
    totals += totalsOf(target, rules, uses, cwd);
    const nameOf = testNamer(loaded.all(), "stable");
    const reached = loaded
      .all()
      .flatMap((rule) => (uses.has(rule.index) ? [[nameOf(rule), distinct(uses.get(rule.index)!)]] : []));
    targets.push({ target: target.name, reached: Object.fromEntries(reached) });
  }
  const text = totals ? `${lines}\n${totals}` : "Rule coverage: no test selected a function\n";
  return { text, json: `${JSON.stringify({ targets }, undefined, 1)}\n` };
}
