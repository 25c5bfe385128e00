// `mirlit --update`: regenerates the generated tests that failed.

import { type Outcome, type Test, VERDICTS } from "../runner/model.ts";
import type { Options } from "../runner/options.ts";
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
  const { workers, strict, "drop-hand-written": drops, "accept-regressions": accepts } = options;
  const request = {
    options: { workers, strict, "drop-hand-written": drops, "accept-regressions": accepts },
    targets: [],
  };
  const { files } = await updateFiles(candidates, request, cx, signal);
  const changed = new Set(files.flatMap(({ path, status }) => (status === "changed" ? path : [])));
  return tests.filter((test) => changed.has(test.sourcePath));
}
