// `mirlit rules --llc`: gives each rule's test to another llc, and with `--run` runs what is selected.

import { targetEnvironment } from "../../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../../support/tool.ts";
import { GENERATED_TESTS, testsIn } from "../../llc/generated-tests.ts";
import { withLlc } from "../../llc/llc.ts";
import { selectEach } from "../../llc/select.ts";
import type { LoadedTarget } from "../../load/load.ts";
import { emittedOpcodes } from "../../rules/outline.ts";
import type { ListedRule } from "./listing.ts";
import { compareWithLlc } from "./llc-check.ts";
import { describePipeline, runPipeline } from "./pipeline.ts";
import { type RunRequest, runRules } from "./run.ts";
import type { Judged } from "./verdicts.ts";

export interface LlcRequest {
  readonly program: string;
  readonly args: readonly string[];
  readonly timeout: number | undefined;
  readonly pipeline?: boolean;
  /** Present to run the code. */
  readonly run?: Pick<RunRequest, "tools" | "effort">;
}

/** Gives the exit status instead if the user interrupts. */
export function judgeWithLlc(
  judged: Judged,
  { triple, source, isBuiltIn }: LoadedTarget,
  { program, args: given, timeout, pipeline, run }: LlcRequest,
  cx: ToolContext,
): Promise<readonly ListedRule[] | ExitStatus> {
  const env = { ...cx.env, ...targetEnvironment(source) };
  const args = [`-mtriple=${triple.text}`, ...given];
  return withLlc(cx, { program, env, timeout, inputName: GENERATED_TESTS, warn: cx.warn }, async (llc, signal) => {
    const [all, first] = [testsIn(judged.printTests()), new Set(judged.rules.map(({ test }) => test))];
    if (pipeline) {
      const results = await runPipeline(llc, args, all);
      return judged.rules.map((rule) => {
        const result = rule.test === undefined ? undefined : results.get(rule.test)!;
        const finding = result && compareWithLlc(emittedOpcodes(rule), result.selected);
        return finding ? { ...rule, llc: { ...finding, pipeline: describePipeline(finding, result) } } : rule;
      });
    }
    const selecting = selectEach(
      llc,
      args,
      all.filter(({ name }) => first.has(name)),
    );
    const findings = run && (await runRules(judged, all, selecting, { ...run, llc, args, source, isBuiltIn, signal }));
    const results = await selecting;
    return judged.rules.map((rule, at) => ({
      ...rule,
      llc: rule.test ? compareWithLlc(emittedOpcodes(rule), results.get(rule.test)!) : undefined,
      ...findings?.[at],
    }));
  });
}

/** Gives the exit status instead if the user interrupts. */
export async function layoutFromLlc(
  program: string,
  { triple }: LoadedTarget,
  cx: ToolContext,
): Promise<string | undefined | ExitStatus> {
  const options = { program, env: cx.env, timeout: undefined, inputName: GENERATED_TESTS, warn() {} };
  const answer = await withLlc(cx, options, async (llc) => ({ layout: await llc.dataLayout(triple.text) }));
  return typeof answer === "number" ? answer : answer.layout;
}
