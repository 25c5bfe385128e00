import type { ToolContext } from "../support/tool.ts";
import type { Outcome, Test } from "./model.ts";
import type { Options } from "./options.ts";

/** What the command hands the runner, which imports neither the updaters nor the targets. */
export interface CommandContext extends ToolContext {
  /** The other commands of `mirlit`, for a path that may be a misspelling of one. */
  readonly commands: readonly string[];
  /** Whether a test fails on generated checks alone. */
  readonly isStale: (outcome: Outcome) => boolean;
  /** Regenerates the generated tests that failed, and gives those whose files changed. */
  readonly regenerate: (
    outcomes: readonly Outcome[],
    tests: readonly Test[],
    options: Options,
    cx: ToolContext,
    signal: AbortSignal,
  ) => Promise<Test[]>;
  readonly coverageReport: (ruleLog: string) => Promise<{ text: string; json: string }>;
}
