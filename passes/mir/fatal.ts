import { CRASHED, type ExitStatus } from "../../support/tool.ts";

/** Ends llc with `LLVM ERROR: …`. */
export class FatalError extends Error {
  readonly status: ExitStatus;
  readonly notes: readonly string[];
  /** Printed before the message. */
  readonly report: string;

  constructor(message: string, status: ExitStatus, notes: readonly string[] = [], report: string = "") {
    super(message);
    this.status = status;
    this.notes = notes;
    this.report = report;
  }
}

/** Ends llc as LLVM's `report_fatal_error` does, which tests expect with `not --crash`. */
export function reportFatalError(message: string): never {
  throw new FatalError(message, CRASHED);
}
