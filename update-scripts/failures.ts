// `mirlit --update`: regenerates the generated tests that failed.

import { type Outcome, type Test, VERDICTS } from "../runner/model.ts";
import { type Options, updatePermissions } from "../runner/options.ts";
import type { ToolContext } from "../support/tool.ts";
import { nameFrom } from "./candidates.ts";
import { isGeneratedFile } from "./generated.ts";
import { updateFiles } from "./update-files.ts";

/** Gives the tests whose files changed, which are worth running again. */
export async function regenerateFailures(
  outcomes: readonly Outcome[],
  tests: readonly Test[],
  options: Options,
  cx: ToolContext,
  signal: AbortSignal,
): Promise<Test[]> {
  const candidates = outcomes
    .filter(({ test, result }) => result.verdict.name === VERDICTS.FAIL.name && isGeneratedFile(test.sourcePath))
    .map(({ test }) => ({ name: nameFrom(cx.cwd, test.sourcePath), test, config: test.config, isNamed: true }));
  const request = { workers: options.workers, strict: options.strict, ...updatePermissions(options) };
  const changed = new Set((await updateFiles(candidates, request, cx, signal)).changed);
  return tests.filter((test) => changed.has(test.sourcePath));
}
