// Hands the runner what lies outside it.
import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import { runTests } from "../runner/tool.ts";
import type { ExitStatus, ToolContext } from "../support/tool.ts";
import { isStale } from "../update-scripts/stale.ts";

export function runTestsWith(cx: ToolContext, commands: readonly string[]): Promise<ExitStatus> {
  return runTests({
    ...cx,
    commands,
    isStale,
    regenerate: async (...args) =>
      (await import("../update-scripts/failures.ts")).regenerateFailures(BUILT_IN_TARGETS, ...args),
    coverageReport: async (log) =>
      (await import("../passes/tools/rule-coverage.ts")).coverageReport(log, BUILT_IN_TARGETS, cx),
  });
}
