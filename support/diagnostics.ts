import type { SourceRange } from "./source.ts";

export interface Diagnostic {
  readonly severity: "error" | "warning" | "remark" | "note";
  readonly message: string;
  /** Absent when no text is at fault, as with a bad option. */
  readonly range?: SourceRange;
  readonly notes?: readonly Diagnostic[];
}

/** The user's input is wrong. Tools print it with no stack trace. Any other exception is a bug of ours. */
export class InputError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(message: string, range?: SourceRange, notes?: readonly Diagnostic[]) {
    super(message);
    this.diagnostic = { severity: "error", message, range, notes };
  }

  /** A copy, since a cached error may be thrown again. */
  withNote(message: string): InputError {
    const { range, notes = [] } = this.diagnostic;
    return new (this.constructor as typeof InputError)(this.message, range, [...notes, { severity: "note", message }]);
  }
}

/** The input is fine for LLVM, but needs something that mirlit lacks. */
export class UnsupportedError extends InputError {}

/** The input passes one of our limits. The caller knows which text is at fault. */
export class LimitError extends Error {}

const TAB_STOP = 8;

/** LLVM's form: `file:line:column: severity: message`, the line, and a caret. Ends with a newline. */
export function render({ severity, message, range, notes = [] }: Diagnostic, program?: string): string {
  const rest = notes.map((note) => render(note, program)).join("");
  if (!range) return `${program ? `${program}: ` : ""}${severity}: ${message}\n${rest}`;
  const line = range.file.lineAt(range.start);
  const column = range.start - line.start;
  const from = expandTabs(line.text.slice(0, column)).length;
  const to = expandTabs(line.text.slice(0, range.end - line.start)).length;
  const marker = " ".repeat(from) + "^".padEnd(to - from, "~");
  const heading = `${range.file.name}:${line.number}:${column + 1}: ${severity}: ${message}`;
  return `${heading}\n${expandTabs(line.text)}\n${marker}\n${rest}`;
}

function expandTabs(text: string): string {
  return text.split("\t").reduce((done, part) => done + " ".repeat(TAB_STOP - (done.length % TAB_STOP)) + part);
}
