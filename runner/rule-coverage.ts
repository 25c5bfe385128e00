// `--rule-coverage`

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExitStatus } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";

/** `run` must give the tests these variables. The report follows its output, unless it is interrupted. */
export async function withRuleCoverage(
  cx: CommandContext,
  signal: AbortSignal,
  run: (environment: Readonly<Record<string, string>>) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-coverage-"));
  try {
    const log = join(folder, "rules.jsonl");
    writeFileSync(log, "");
    const status = await run({ MIRLIT_RULE_LOG: log });
    if (!signal.aborted) cx.stdout.write(`\n${await cx.coverageReport(log)}`);
    return status;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
