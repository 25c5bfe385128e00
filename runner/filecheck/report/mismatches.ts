// A failure as data, for the runner's diff and annotations. Its strings are Unicode text.
import type { Diagnostic } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { lineEnd, readable } from "../bytes.ts";
import { type Check, directiveName } from "../check.ts";
import { type LaterMismatch, startsNextLine } from "../later-mismatches.ts";
import { toDiagnostic } from "../problem.ts";
import type { Finding } from "../verify.ts";
import { headlineOf } from "./findings.ts";
import { intendedMatch } from "./notes.ts";

export interface Mismatch {
  /** Points at the check. An `error` is one that LLVM reports too; a `note` is a later mismatch. */
  readonly diagnostic: Diagnostic;
  /** A few lines of the input, with the check's pattern in place of the line at fault, or without a forbidden line. */
  readonly expected: readonly string[];
  /** The same lines as they are. */
  readonly actual: readonly string[];
  readonly inputName: string;
  /** The number of `actual`'s first line. */
  readonly inputLine: number;
}

const CONTEXT_LINES = 2;

export function laterHeadline({ check, at }: LaterMismatch, input: SourceFile): string {
  const where =
    at === undefined || at >= input.text.length
      ? "also has no match in the rest of its block"
      : `also does not match input line ${input.lineAt(at).number}`;
  return `${directiveName(check.directive)}: ${where}`;
}

export function mismatchOfFinding(finding: Finding, input: SourceFile): Mismatch {
  const { check } = finding;
  const searchStart = finding.kind === "wrong-line" ? finding.previousEnd : finding.start;
  let at = searchStart;
  if (startsNextLine(check)) at = lineEnd(input.text, searchStart) + 1;
  else if (check.directive.kind !== "same") at = intendedMatch(finding, input.text) ?? searchStart;
  const removes = finding.kind === "found";
  return {
    diagnostic: diagnosticOf(check, headlineOf(finding, input), "error"),
    ...excerpt(check, input, at, removes),
  };
}

export function mismatchOfLater(later: LaterMismatch, input: SourceFile): Mismatch {
  const diagnostic = diagnosticOf(later.check, laterHeadline(later, input), "note");
  return { diagnostic, ...excerpt(later.check, input, later.at, false) };
}

function diagnosticOf({ file, start, pattern }: Check, message: string, severity: Diagnostic["severity"]): Diagnostic {
  return toDiagnostic({ message, range: file.range(start, start + pattern.length) }, severity);
}

function excerpt(
  check: Check,
  input: SourceFile,
  at: number | undefined,
  removes: boolean,
): Omit<Mismatch, "diagnostic"> {
  const { text } = input;
  const inputName = readable(input.name);
  const pattern = readable(check.file.text.slice(check.start, check.start + check.pattern.length));
  if (at === undefined) return { expected: [pattern], actual: [], inputName, inputLine: 1 };

  const before: string[] = [];
  const rest: string[] = [];
  const faultStart = at >= text.length ? text.length : input.lineAt(at).start;
  let first = faultStart;
  while (first > 0 && before.length < CONTEXT_LINES) {
    const line = input.lineAt(first - 1);
    before.unshift(readable(line.text));
    first = line.start;
  }
  for (let start = faultStart; start < text.length && rest.length <= CONTEXT_LINES; start = lineEnd(text, start) + 1) {
    rest.push(readable(input.lineAt(start).text));
  }
  const indent = pattern && (/^[ \t]*/.exec(rest[0] ?? "")?.[0] ?? "");
  const expected = [...before, ...(removes ? [] : [indent + pattern]), ...rest.slice(1)];
  return { expected, actual: [...before, ...rest], inputName, inputLine: input.lineAt(first).number };
}
