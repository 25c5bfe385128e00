// `mirlit --update`: regenerates the generated tests that failed.

import type { TargetPlugin } from "../passes/load/plugin.ts";
import { type Outcome, type Test, VERDICTS } from "../runner/model.ts";
import type { Options } from "../runner/options.ts";
import { InputError, render } from "../support/diagnostics.ts";
import type { ToolContext } from "../support/tool.ts";
import { nameFrom } from "./candidates.ts";
import { changeSummary } from "./change-summary.ts";
import { updateExpectedFile } from "./expected-files.ts";
import { isForeign, isGenerated, textOfTest } from "./generated.ts";
import { updateFiles } from "./update-files.ts";

function copyOutput(outcome: Outcome, cx: ToolContext): boolean {
  try {
    const said = updateExpectedFile(outcome, cx.cwd);
    if (said) cx.stdout.write(`${said}\n`);
    return said !== undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    cx.stderr.write(render(error.diagnostic, "mirlit"));
    return false;
  }
}

const hasHeader = (text: string): boolean => isGenerated(text) || isForeign(text);

/** Gives the tests whose files changed, which are worth running again. */
export async function regenerateFailures(
  targets: readonly TargetPlugin[],
  outcomes: readonly Outcome[],
  tests: readonly Test[],
  options: Options,
  cx: ToolContext,
  signal: AbortSignal,
): Promise<Test[]> {
  const failed = outcomes.filter(({ result }) => result.verdict.name === VERDICTS.FAIL.name);
  const copied = options["update-tests"] ? failed.filter((outcome) => copyOutput(outcome, cx)) : [];
  const candidates = failed
    .filter(({ test }) => hasHeader(textOfTest(test.sourcePath)))
    .map(({ test }) => ({ name: nameFrom(cx.cwd, test.sourcePath), test, config: test.config, isNamed: true }));
  const { workers, strict, "drop-hand-written": drops, "accept-regressions": accepts } = options;
  const request = {
    options: { workers, strict, "drop-hand-written": drops, "accept-regressions": accepts },
    targets,
  };
  const { files } = await updateFiles(candidates, request, cx, signal);
  const foreign = files.filter(({ status }) => status === "foreign").length;
  cx.stderr.write(changeSummary(files) + (foreign > 0 ? `${foreign} left alone\n` : ""));
  const changed = new Set(files.flatMap(({ path, status }) => (status === "changed" ? path : [])));
  for (const { test } of copied) changed.add(test.sourcePath);
  return tests.filter((test) => changed.has(test.sourcePath));
}
