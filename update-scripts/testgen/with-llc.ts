// An llc for as long as one command needs it.
import { constants } from "node:os";
import { toolChoice } from "../../runner/config/defaults.ts";
import type { LlcCheck } from "../../passes/rules/report/llc-check.ts";
import { InputError } from "../../support/diagnostics.ts";
import { type TargetSource, targetEnvironment, targetSettingsOf } from "../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { LlcPool } from "../llc-pool.ts";
import type { Llc } from "./pair.ts";
import { secondsFor, selectEach } from "./select.ts";
import { opcodesIn, testsIn } from "./tests.ts";

export interface LlcRequest {
  /** `builtin`, or a program's name or path. */
  readonly llc: string;
  readonly seconds: number | undefined;
  readonly source: TargetSource;
}

/** Gives the exit status instead if the user interrupts. */
export async function withLlc<Result extends object>(
  cx: ToolContext,
  request: LlcRequest,
  work: (llc: Llc) => Promise<Result>,
): Promise<Result | ExitStatus> {
  const program = toolChoice("llc", request.llc, cx.cwd, cx.env.PATH);
  if (program === "external") throw new InputError("llc: expected a path, or 'builtin'");
  const namesTarget = request.source.td !== undefined || request.source.llvmSrc !== undefined;
  const env = { ...cx.env, ...targetEnvironment({ ...(!namesTarget && targetSettingsOf(cx.env)), ...request.source }) };
  const trapped = cx.host?.trapInterrupts();
  const ending = new AbortController();
  trapped?.addEventListener("abort", () => ending.abort());
  const pool = new LlcPool(1, ending.signal);
  try {
    return await work({ pool, program, env, cwd: cx.cwd, seconds: secondsFor(program, request.seconds) });
  } catch (error) {
    if (!trapped?.aborted) throw error;
    return -constants.signals[trapped.reason as NodeJS.Signals];
  } finally {
    ending.abort();
    await pool.close();
  }
}

/** For `mirlit rules --llc`. */
export const checkWithLlc: LlcCheck = (cx, { mir, args, ...request }) =>
  withLlc(cx, request, async (llc) => {
    const outcomes = await selectEach(testsIn(mir), { ...llc, args });
    return new Map(
      Array.from(outcomes, ([name, outcome]) => [
        name,
        outcome.kind === "selected" ? { kind: outcome.kind, opcodes: opcodesIn(outcome.body) } : outcome,
      ]),
    );
  });
