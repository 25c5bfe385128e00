// Reports which rules a suite reached, from the log that its llc calls wrote.
import { readFileSync } from "node:fs";
import { relative, sep } from "node:path";
import type { ToolContext } from "../../support/tool.ts";
import type { Entry } from "../instruction-select/coverage.ts";
import { TargetCode } from "../instruction-select/target-code.ts";
import { type LoadedTarget, loadTarget } from "../load/load.ts";
import type { TargetPlugin } from "../load/plugin.ts";

/** By description: triples that share one share its rules. */
function readLog(log: string): { first: Entry; counts: Map<number, number> }[] {
  const groups = new Map<string, { first: Entry; counts: Map<number, number> }>();
  // A test that timed out may have left the last line unfinished.
  for (const line of readFileSync(log, "utf8").split("\n").slice(0, -1)) {
    const entry = JSON.parse(line) as Entry;
    const key = JSON.stringify([entry.name, entry.source.td, entry.source.llvmSrc]);
    const group = groups.get(key) ?? { first: entry, counts: new Map<number, number>() };
    for (const index of entry.rules) group.counts.set(index, (group.counts.get(index) ?? 0) + 1);
    groups.set(key, group);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

async function describe(
  target: LoadedTarget,
  counts: ReadonlyMap<number, number>,
  cwd: string,
): Promise<[string, string]> {
  const code = await TargetCode.of(target);
  const shorten = (path: string): string => (path.startsWith(cwd + sep) ? relative(cwd, path) : path);
  const rules = (await target.rules())
    .all()
    .toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  const byFile = new Map<string, { reached: number; all: number }>();
  const lines = rules.map((rule) => {
    const count = counts.get(rule.index) ?? 0;
    const tally = byFile.get(rule.file) ?? { reached: 0, all: 0 };
    byFile.set(rule.file, { reached: tally.reached + Math.sign(count), all: tally.all + 1 });
    const missed = count === 0 && code.obstacles(rule).length > 0 ? "unavailable" : "never reached";
    const verdict = count === 0 ? missed : `reached ${count} time${count === 1 ? "" : "s"}`;
    return `${shorten(rule.file)}:${rule.line}: ${verdict}: rule ${rule.index} (id ${rule.id}) ${rule.source}\n`;
  });
  const share = Math.floor((1000 * counts.size) / Math.max(rules.length, 1)) / 10;
  const width = String(rules.length).length;
  const rows = Array.from(
    byFile,
    ([file, { reached, all }]) =>
      `  ${String(reached).padStart(width)} of ${String(all).padStart(width)}  ${shorten(file)}\n`,
  );
  const heading = `Rule coverage of ${target.name}${target.isBuiltIn ? " (built in)" : ""}: ${counts.size} of ${rules.length} rules reached (${share}%)\n`;
  return [lines.join(""), heading + rows.join("")];
}

/** A line for each rule of each description that the log names, then their totals. */
export async function coverageReport(
  log: string,
  plugins: readonly TargetPlugin[],
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
): Promise<string> {
  const parts: [lines: string, totals: string][] = [];
  for (const { first, counts } of readLog(log)) {
    parts.push(
      await describe(await loadTarget({ plugins, triple: first.triple, source: first.source, env }), counts, cwd),
    );
  }
  if (parts.length === 0) return "Rule coverage: no test selected a function on the built-in llc (see --llc=builtin)\n";
  return `${parts.map(([lines]) => lines).join("")}\n${parts.map(([, totals]) => totals).join("")}`;
}
