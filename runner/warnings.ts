import { type Diagnostic, render } from "../support/diagnostics.ts";
import { pathFrom } from "../support/files.ts";
import type { Attachment } from "./model.ts";

/** A diagnostic as plain data, which can leave the process that found it. */
export interface Warning {
  readonly message: string;
  /** As it is printed, with its place and a final newline. */
  readonly text: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

export type Finding = { readonly warning: Warning } | { readonly attachment: Attachment };

export function toWarning(diagnostic: Diagnostic, cwd: string): Warning {
  const { message, range } = diagnostic;
  const text = render(diagnostic, "mirlit");
  if (!range) return { message, text };
  const { number: line, start } = range.file.lineAt(range.start);
  return { message, text, file: pathFrom(cwd, range.file.name), line, column: range.start - start + 1 };
}

export function plainWarning(message: string, file?: string, line?: number): Warning {
  return { message, text: `${file ? `${file}:${line}` : "mirlit"}: warning: ${message}\n`, file, line };
}

/** Several RUN lines often read the same check file, and so find the same mistake. The last warning for a place is kept. */
export function distinctWarnings(warnings: readonly Warning[]): Warning[] {
  const keyOf = ({ file, line, column, message }: Warning): string => `${file}:${line}:${column ?? message}`;
  return [...new Map(warnings.map((each) => [keyOf(each), each])).values()];
}
