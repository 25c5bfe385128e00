// `mirlit rules --llc`: gives each rule's test to another llc.
import { type TargetSource, targetEnvironment, targetSettingsOf } from "../../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../../support/tool.ts";
import { GENERATED_TESTS, testsIn } from "../../llc/generated-tests.ts";
import { withLlc } from "../../llc/llc.ts";
import { type SelectResults, selectEach } from "../../llc/select.ts";
import { chooseSource } from "../../load/locate.ts";
import type { Triple } from "../../target/triple.ts";

export interface LlcRequest {
  readonly program: string;
  readonly args: readonly string[];
  readonly timeout: number | undefined;
  readonly triple: Triple;
  readonly source: TargetSource;
}

/** Gives the exit status instead if the user interrupts. */
export function selectWithLlc(
  mir: string,
  { program, args, timeout, triple, source }: LlcRequest,
  cx: ToolContext,
): Promise<SelectResults | ExitStatus> {
  const env = { ...cx.env, ...targetEnvironment(chooseSource(triple, targetSettingsOf(cx.env), source)) };
  return withLlc(cx, { program, env, timeout, inputName: GENERATED_TESTS, warn: cx.warn }, (llc) =>
    selectEach(llc, [`-mtriple=${triple.text}`, ...args], testsIn(mir)),
  );
}
