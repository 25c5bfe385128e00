import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import { CanonicalFile, readable } from "./bytes.ts";

/** A fault in a check, or something doubtful about it. The message holds bytes. */
export interface Problem {
  readonly message: string;
  readonly range?: SourceRange;
  /** LLVM prints an empty line after some of its errors. */
  readonly spaced?: boolean;
}

/** The checks cannot be run. */
export class CheckError extends Error {
  readonly problems: readonly Problem[];
  readonly status: number;

  constructor(problems: readonly Problem[], status = 2) {
    super(problems[0].message);
    this.problems = problems;
    this.status = status;
  }
}

export function checkError(message: string, range?: SourceRange): CheckError {
  return new CheckError([{ message, range }]);
}

/** For faults in a variable's name or in a numeric expression, which LLVM follows with an empty line. */
export function spacedError(message: string, range: SourceRange): CheckError {
  return new CheckError([{ message, range, spaced: true }]);
}

/** In Unicode, and pointing into the file as it was saved. A problem on the command line has no range. */
export function toDiagnostic({ message, range }: Problem, severity: Diagnostic["severity"]): Diagnostic {
  if (range?.file instanceof CanonicalFile) {
    return { severity, message: readable(message), range: range.file.savedRange(range.start, range.end) };
  }
  return { severity, message: readable(range ? `${range.file.lineAt(range.start).text}: ${message}` : message) };
}
