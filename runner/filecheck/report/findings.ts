// Findings as errors, remarks and notes.
import type { SourceFile } from "../../../support/source.ts";
import { directiveName } from "../check.ts";
import { type Finding, isFailure, lineBreaksBetween } from "../verify.ts";
import { formatMessage, formatProblem } from "./message.ts";
import { intendedMatch, notesOf } from "./notes.ts";
import type { Style } from "./style.ts";

/** The first message about a finding, without its place. */
export function headlineOf(finding: Finding, input: SourceFile): string {
  const { directive } = finding.check;
  if (finding.kind === "discarded") return "match discarded, overlaps earlier DAG match here";
  if (finding.kind === "wrong-line") {
    const name = directiveName({ ...directive, literal: false });
    if (directive.kind === "same") return `${name}: is not on the same line as the previous match`;
    return lineBreaksBetween(input.text, finding.previousEnd, finding.start).count === 0
      ? `${name}: is on the same line as previous match`
      : `${name}: is not on the line after the previous match`;
  }
  if (finding.kind === "not-found" && finding.problems.length > 0) return finding.problems[0].message;
  const role = directive.kind === "not" ? "excluded" : "expected";
  const progress = directive.count > 1 ? ` (${finding.repetition} out of ${directive.count})` : "";
  return `${directiveName(directive)}: ${role} string ${finding.kind.replace("-", " ")} in input${progress}`;
}

export function formatFinding(style: Style, finding: Finding, input: SourceFile): string {
  const { check, start, end } = finding;
  const note = (text: string, from: number, to = from): string =>
    formatMessage(style, "note", text, input.range(from, to));
  const headline = headlineOf(finding, input);
  if (finding.kind === "discarded") return note(headline, start, end);

  const heading = formatMessage(
    style,
    isFailure(finding) ? "error" : "remark",
    headline,
    check.file.range(check.start),
  );
  if (finding.kind === "wrong-line") {
    const { count, firstEnd } = lineBreaksBetween(input.text, finding.previousEnd, start);
    const skipsLine = count > 1 && check.directive.kind !== "same";
    return (
      heading +
      note("'next' match was here", start) +
      note("previous match ended here", finding.previousEnd) +
      (skipsLine ? note("non-matching line after previous match is here", firstEnd) : "")
    );
  }

  const details = notesOf(finding)
    .map((detail) => note(detail.text, detail.start, detail.end))
    .join("");
  if (finding.kind === "found") return heading + note("found here", start, end) + details;
  const problems = finding.problems.map((problem) => formatProblem(style, problem)).join("");
  const intended = intendedMatch(finding, input.text);
  const suggestion = intended === undefined ? "" : note("possible intended match here", intended);
  return (problems || heading + note("scanning from here", start)) + details + suggestion;
}
