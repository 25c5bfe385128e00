// A -NOT applies only between matches, so a new check that matches a forbidden line would hide it.
import { fileCheck } from "../../runner/filecheck/tool.ts";
import { capture } from "../../support/capture.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { isChange, type Proposal } from "../proposal.ts";
import { checksAmong } from "./old-checks.ts";
import { linesOf } from "./outline.ts";
import type { FileCheckCall } from "./run-lines.ts";
import { VARIABLE } from "./variables.ts";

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

/** Throws if new checks expect what `--implicit-check-not` forbids, or the `-NOT` of a RUN line that we cannot run. */
export async function refuseForbiddenLines(
  { file, edits }: Proposal,
  calls: readonly FileCheckCall[],
  regenerated: ReadonlySet<string>,
): Promise<void> {
  for (const call of calls) {
    const negatives: { pattern: string; range: SourceRange }[] = [
      ...valuesOf(/^--?implicit-check-not(?:=|$)/, call).map((pattern) => ({ pattern, range: call.range })),
      ...checksAmong(linesOf(file.source), companionPrefixes([call], regenerated))
        .filter(({ directive }) => directive === "NOT")
        .map(({ pattern, line }) => ({ pattern, range: line.range })),
    ];
    for (const edit of negatives.length > 0 ? edits.filter(isChange) : []) {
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
