// What `mirlit gaps` shows, as text and JSON.
import { InputError } from "../../../support/diagnostics.ts";
import { readSource } from "../../../support/files.ts";
import { addTo } from "../../../support/maps.ts";
import { type Finding, OUTCOMES, type Survey } from "./survey.ts";

export interface Report {
  readonly findings: readonly Finding[];
  readonly leftOut: number;
  readonly triple: string;
  readonly args: readonly string[];
  /** With `--baseline`. A closed gap is as the baseline has it. */
  readonly opened?: readonly Finding[];
  readonly closed?: readonly Finding[];
}

export const isGap = ({ outcome }: Finding): boolean => outcome !== "compiles";

export function readBaseline(path: string, cwd: string, triple: string): readonly Finding[] {
  const file = readSource(path, cwd);
  let report: Partial<Report> | null = null;
  try {
    report = JSON.parse(file.text) as Partial<Report> | null;
  } catch {
    // The check below says what is wanted.
  }
  const isFinding = (each: Partial<Finding> | null): boolean =>
    typeof each?.name === "string" && OUTCOMES.includes(each.outcome!);
  if (!Array.isArray(report?.findings) || !report.findings.every(isFinding))
    throw new InputError("--baseline: this is no report of 'mirlit gaps --format=json'", file.range(0));
  if (report.triple !== triple)
    throw new InputError(`--baseline: this report is of ${report.triple}, not ${triple}`, file.range(0));
  return report.findings;
}

/**
 * A gap that the baseline lacks is new, and so is one that has turned from a fallback into a crash or a hang. So is an
 * operation that the baseline has and that is now left out.
 */
export function changesSince(
  baseline: readonly Finding[],
  { findings: now, leftOut }: Survey,
): Pick<Report, "opened" | "closed"> {
  const [old, current] = [baseline, now].map(
    (findings) => new Map(findings.map(({ name, outcome }) => [name, outcome])),
  );
  const lost = leftOut.filter(({ name }) => old.has(name));
  if (lost.length === 0 && !now.some(({ name }) => old.has(name)))
    throw new InputError("--baseline: this report has none of the operations that were tried");
  const rank = (outcome: Finding["outcome"] = "compiles"): number =>
    OUTCOMES.indexOf(outcome === "hangs" ? "crashes" : outcome);
  return {
    opened: [...now.filter(({ name, outcome }) => rank(outcome) > rank(old.get(name))), ...lost],
    closed: baseline.filter((finding) => isGap(finding) && current.get(finding.name) === "compiles"),
  };
}

/** The largest first. */
export function byCause(findings: readonly Finding[]): [string, Finding[]][] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings.filter(isGap)) addTo(groups, finding.cause ?? finding.outcome, finding);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

export const countsOf = (findings: readonly Finding[]): [string, number][] =>
  OUTCOMES.map((outcome) => [outcome, findings.filter((each) => each.outcome === outcome).length]);

function* groupLines(findings: readonly Finding[], heading: string): Generator<string> {
  for (const [cause, gaps] of byCause(findings)) {
    yield `${heading}${cause} (${gaps[0].outcome}, ${gaps.length})\n    such as ${gaps[0].reason}\n`;
    const types = new Map<string, string[]>();
    for (const { operation, type } of gaps) addTo(types, operation, type);
    for (const [operation, list] of types) yield `  ${operation}: ${[...new Set(list)].join(", ")}\n`;
    yield "\n";
  }
}

export function* formatText({ triple, args, findings, leftOut, opened, closed }: Report): Generator<string> {
  if (opened && closed) yield* [...groupLines(closed, "closed: "), ...groupLines(opened, "opened: ")];
  else yield* groupLines(findings, "");
  yield `${[triple, ...args].join(" ")}\n`;
  for (const [outcome, count] of countsOf(findings)) yield `  ${outcome}: ${count}\n`;
  yield `  left out, as llc fails without GlobalISel too: ${leftOut}\n`;
  if (opened && closed) yield `  since the baseline: ${closed.length} closed, ${opened.length} opened\n`;
}

export function formatJson(report: Report): string[] {
  const causes = byCause(report.findings).map(([cause, gaps]) => ({ cause, gaps: gaps.length }));
  return [
    `${JSON.stringify({ summary: Object.fromEntries(countsOf(report.findings)), causes, ...report }, undefined, 1)}\n`,
  ];
}
