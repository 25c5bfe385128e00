// `mirlit --update`: regenerates the generated tests that failed.
import type { ToolContext } from "../support/tool.ts";
import { nameFrom } from "../update-scripts/candidates.ts";
import { isGeneratedFile } from "../update-scripts/generated.ts";
import { updateFiles } from "../update-scripts/update-files.ts";
import { type Outcome, type Test, VERDICTS } from "./model.ts";
import { type Options, updatePermissions } from "./options.ts";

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
