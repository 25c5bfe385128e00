// Each format yields its output in pieces, since a large target's would not fit in one string comfortably.

import { GROUPS, type Group, VERDICTS } from "../../instruction-select-testgen/findings.ts";
import { emittedOpcodes, matchedNames, type RuleOutline } from "../../rules/outline.ts";
import { ruleName } from "../../rules/queries.ts";
import type { PatternOrigin } from "../../rules/rule.ts";
import { type Listing, percent, type Summary, shortPath, wrongFields } from "./listing.ts";

export function* formatTsv(rules: readonly RuleOutline[]): Generator<string> {
  yield "id\tmatches\temits\n";
  for (const { id, matches, emits } of rules) yield `${id}\t${matches}\t${emits}\n`;
}

/** One object, with a line for each entry of its lists. */
export function* formatJson({ rules, removed, skipped, discrepancies, ...rest }: Listing): Generator<string> {
  yield JSON.stringify(rest).slice(0, -1);
  for (const [name, entries] of Object.entries({
    rules,
    ...(removed && { removed }),
    skipped,
    ...(discrepancies && { discrepancies }),
  })) {
    yield `,\n"${name}":[`;
    for (const [index, entry] of entries.entries()) yield `${index > 0 ? "," : ""}\n${JSON.stringify(entry)}`;
    yield "\n]";
  }
  yield "}\n";
}

const HOOKS_SHOWN = 5;

const field = (label: string, text: string): string =>
  `  ${label.padEnd(12)} ${text.replaceAll("\n", `\n${" ".repeat(15)}`)}\n`;

function describeOrigin(heading: string, origin: Omit<PatternOrigin, "id">, cwd: string): string {
  const { record, file, line, instantiatedAt, source, result, features } = origin;
  return [
    `${shortPath(file, cwd)}:${line}: ${heading}${record.startsWith("anonymous_") ? "" : `, from ${record}`}\n`,
    ...instantiatedAt.map((place) => field("through", shortPath(place, cwd))),
    field("pattern", source),
    field("result", result),
    features.length > 0 ? field("features", features.map(({ name }) => name).join(", ")) : "",
  ].join("");
}

function* verdictLines({ verdicts, groups, llc, pipeline, run }: Summary): Generator<string> {
  for (const verdict of VERDICTS) {
    yield `    ${verdict}: ${verdicts[verdict]}\n`;
    const parts = (Object.keys(GROUPS) as Group[]).filter((group) => GROUPS[group] === verdict);
    if (parts.length > 1) for (const group of parts) if (groups[group] > 0) yield `      ${group}: ${groups[group]}\n`;
  }
  for (const [outcome, count] of Object.entries(llc ?? {})) yield `  Tests where llc ${outcome}: ${count}\n`;
  for (const [fate, count] of Object.entries(pipeline ?? {})) yield `  Tests where the pipeline ${fate}: ${count}\n`;
  for (const [outcome, count] of Object.entries(run ?? {})) yield `  Rules that are ${outcome}: ${count}\n`;
}

export function* formatText(
  { target, triple, release, rules, removed, skipped, discrepancies = [], summary }: Listing,
  cwd: string,
): Generator<string> {
  if (rules.length === 0 && skipped.length > 0 && !removed) {
    yield "Skipped patterns, by cause:\n";
    for (const { cause, patterns } of summary.skippedFor) yield `  ${String(patterns).padStart(6)}  ${cause}\n`;
    yield "\n";
  }
  for (const rule of removed ?? []) yield `${describeOrigin(ruleName(rule), rule, cwd)}${field("change", "removed")}\n`;
  for (const rule of rules) {
    yield describeOrigin(ruleName(rule), rule, cwd);
    if (rule.change) yield field("change", rule.change);
    yield field("selects", `${matchedNames(rule)} => ${emittedOpcodes(rule).join(" ")}`);
    yield field("verdict", rule.reason ? `${rule.verdict}: ${rule.reason}` : rule.verdict);
    for (const by of rule.hiddenBy ?? [])
      yield field("earlier", `${ruleName(by)} at ${shortPath(by.file, cwd)}:${by.line}`);
    if (rule.test) yield field("test", rule.group === "unconfirmed" ? `${rule.test} (unconfirmed)` : rule.test);
    if (rule.reachedBy) yield field("reached by", rule.reachedBy.join("\n") || "no test");
    if (rule.llc) yield field("llc", rule.llc.detail ? `${rule.llc.outcome}: ${rule.llc.detail}` : rule.llc.outcome);
    if (rule.llc?.pipeline) yield field("pipeline", rule.llc.pipeline);
    if (rule.run) yield field("run", rule.runReason ? `${rule.run}: ${rule.runReason}` : rule.run);
    for (const [label, text] of rule.wrong ? wrongFields(rule.wrong) : []) yield field(label, text);
    for (const { kind, name, reason } of rule.unavailable) yield field("unavailable", `${kind} ${name}: ${reason}`);
    yield "\n";
  }
  for (const pattern of skipped) {
    yield describeOrigin(pattern.id === undefined ? "skipped" : `skipped (id ${pattern.id})`, pattern, cwd);
    yield `${field("reason", pattern.reason)}\n`;
  }
  for (const { kind, id, pattern, reason, file, line } of discrepancies) {
    yield `${file ? `${shortPath(file, cwd)}:${line}: ` : ""}${kind} (id ${id})\n`;
    yield `${field("llvm-tblgen", pattern)}${field("reason", reason)}\n`;
  }
  const share = summary.rules === 0 ? "" : ` (${percent(summary.withKnownFeatures, summary.rules)}%)`;
  yield `${target} (${triple})\n`;
  yield `  Rules: ${summary.rules}\n`;
  yield* verdictLines(summary);
  yield `  Rules whose feature conditions can be evaluated: ${summary.withKnownFeatures}${share}\n`;
  yield `  Rules that are unavailable: ${summary.unavailable}\n`;
  yield `  Skipped patterns: ${summary.skipped}\n`;
  yield `  LLVM release: ${release}\n`;
  if (summary.reached !== undefined) yield `  Rules that the suite reaches: ${summary.reached}\n`;
  if (removed)
    yield `  Since the baseline: ${rules.length} added or changed, ${removed.length} removed, ${skipped.length} newly skipped\n`;
  if (summary.tblgen) {
    yield `  Rules of llvm-tblgen's that mirlit lacks: ${summary.tblgen.lacking}\n`;
    yield `  Rules of llvm-tblgen's that mirlit has otherwise: ${summary.tblgen.different}\n`;
  }
  if (summary.missingHooks.length === 0) return;
  yield `  Missing hooks: ${summary.missingHooks.length}. --format=hooks prints their stubs. These cost the most rules:\n`;
  for (const { kind, hook, rules: count } of summary.missingHooks.slice(0, HOOKS_SHOWN))
    yield `    ${hook} (${kind}): ${count}\n`;
}
