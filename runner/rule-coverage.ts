// `--rule-coverage`

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { orInputError, pathFrom } from "../support/files.ts";
import type { ExitStatus } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";

/** `run` must give the tests these variables. The report follows its output, unless it is interrupted. */
export async function withRuleCoverage(
  cx: CommandContext,
  file: string | undefined,
  signal: AbortSignal,
  run: (environment: Readonly<Record<string, string>>) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  const folder = mkdtempSync(join(tmpdir(), "mirlit-coverage-"));
  try {
    const log = join(folder, "rules.jsonl");
    writeFileSync(log, "");
    const status = await run({ MIRLIT_RULE_LOG: log });
    if (signal.aborted) return status;
    const { text, json } = await cx.coverageReport(log);
    cx.stdout.write(`\n${text}`);
    if (file !== undefined) orInputError(`cannot write '${file}'`, () => writeFileSync(pathFrom(cx.cwd, file), json));
    return status;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
