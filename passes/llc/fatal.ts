import type { ExitStatus } from "../../support/tool.ts";

/** Ends llc with `LLVM ERROR: …`. */
export class FatalError extends Error {
  readonly status: ExitStatus;
  readonly notes: readonly string[];

  constructor(message: string, status: ExitStatus, notes: readonly string[] = []) {
    super(message);
    this.status = status;
    this.notes = notes;
  }
}
