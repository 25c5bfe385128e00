// `--rule-coverage`
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import { coverageReport } from "../passes/tools/rule-coverage.ts";
import type { ExitStatus, ToolContext } from "../support/tool.ts";

/** `run` must give the tests these variables. The report follows its output, unless it is interrupted. */
export async function withRuleCoverage(
  cx: ToolContext,
  signal: AbortSignal,
  run: (environment: Readonly<Record<string, string>>) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-coverage-"));
  try {
    const log = join(folder, "rules.jsonl");
    writeFileSync(log, "");
    const status = await run({ MIRLIT_RULE_LOG: log });
    if (!signal.aborted) cx.stdout.write(`\n${await coverageReport(log, BUILT_IN_TARGETS, cx)}`);
    return status;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
