import type { ExitStatus } from "../../support/tool.ts";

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
