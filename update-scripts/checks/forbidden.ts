// A -NOT applies only between matches, so a new check that matches a forbidden line would hide it.
import { fileCheck } from "../../runner/filecheck/tool.ts";
import { capture } from "../../support/capture.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { isChange, type Proposal } from "../proposal.ts";
import { checksAmong } from "./old-checks.ts";
import { VARIABLE } from "./patterns.ts";
import type { Edit } from "./rewrite.ts";
import type { FileCheckCall } from "./run-lines.ts";
import { linesOf, type TestLine } from "./sections.ts";

/** The values of a FileCheck option, whose pattern ends in its separator if it has one. */
export function valuesOf(option: RegExp, { fileCheckArgs: args }: FileCheckCall): string[] {
  return args.flatMap((arg, index) => (option.test(arg) ? arg.replace(option, "") || (args[index + 1] ?? []) : []));
}

/** The prefixes that a call reads along with regenerated ones, so that their checks are matched in one order. */
export function companionPrefixes(calls: readonly FileCheckCall[], regenerated: ReadonlySet<string>): Set<string> {
  const sharing = calls.filter(({ prefixes }) => prefixes.some((prefix) => regenerated.has(prefix)));
  return new Set(sharing.flatMap(({ prefixes }) => prefixes.filter((prefix) => !regenerated.has(prefix))));
}

function expectedLines(text: string, { prefixes }: FileCheckCall): Set<string> {
  const check = new RegExp(`^\\s*; (?:${prefixes.join("|")})(?:-NEXT)?: (.*)`, "gm");
  return new Set(Array.from(text.matchAll(check), ([, pattern]) => pattern.replace(VARIABLE, "%0")));
}

async function occursIn(lines: readonly string[], pattern: string, call: FileCheckCall): Promise<boolean> {
  const args = ["-", "--allow-empty", ...valuesOf(/^--?D=?/, call).map((definition) => `-D${definition}`)];
  const checks = Buffer.from(`CHECK: ${pattern}`);
  return (await capture((cx) => fileCheck({ ...cx, checks }), { args, stdin: lines.join("\n") })).status === 0;
}

interface Negative {
  readonly pattern: string;
  readonly range: SourceRange;
}

function negativesAmong(lines: readonly TestLine[], prefixes: ReadonlySet<string>): Negative[] {
  return checksAmong(lines, prefixes).flatMap(({ directive, pattern, line }) =>
    directive === "NOT" ? { pattern, range: line.range } : [],
  );
}

/** For each changed function, the lines from its start to that of the next function. */
function stretchesOf(edits: readonly Edit[], lines: readonly TestLine[]): Map<Edit, TestLine[]> {
  const stretches = new Map<Edit, TestLine[]>();
  let current: TestLine[] = [];
  let [offset, at] = [0, 0];
  for (const edit of edits) {
    if (edit.functionName !== undefined) current = [];
    if (edit.functionName !== undefined && isChange(edit)) stretches.set(edit, current);
    offset += edit.before.length;
    while (at < lines.length && lines[at].range.start < offset) current.push(lines[at++]);
  }
  return stretches;
}

/**
 * Throws if new checks expect what is forbidden: by `--implicit-check-not`, by a `-NOT` that follows them, or by the
 * `-NOT` of a RUN line that we cannot run.
 */
export async function refuseForbiddenLines(
  { file, edits }: Proposal,
  calls: readonly FileCheckCall[],
  regenerated: ReadonlySet<string>,
): Promise<void> {
  const lines = linesOf(file.source).filter(({ text }) => text.includes("-NOT"));
  const stretches = stretchesOf(edits, lines);
  for (const call of calls) {
    const everywhere: Negative[] = [
      ...valuesOf(/^--?implicit-check-not(?:=|$)/, call).map((pattern) => ({ pattern, range: call.range })),
      ...negativesAmong(lines, companionPrefixes([call], regenerated)),
    ];
    for (const [edit, stretch] of stretches) {
      const negatives = [...everywhere, ...negativesAmong(stretch, new Set(call.prefixes))];
      if (negatives.length === 0) continue;
      const [before, after] = [expectedLines(edit.before, call), expectedLines(edit.after, call)];
      const added = [...after].filter((line) => !before.has(line));
      const removed = [...before].filter((line) => !after.has(line));
      for (const { pattern, range } of negatives) {
        if (!(await occursIn(added, pattern, call)) || (await occursIn(removed, pattern, call))) continue;
        const message = `the new checks of '${edit.functionName}' would expect '${pattern}', which this forbids`;
        throw new InputError(`${message} (--drop-hand-written writes them anyway)`, range);
      }
    }
  }
}
