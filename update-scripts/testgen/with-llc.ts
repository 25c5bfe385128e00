// An llc for as long as one command needs it.
import { setMaxListeners } from "node:events";
import { chooseSource } from "../../passes/load/locate.ts";
import { parseTriple } from "../../passes/target/triple.ts";
import type { LlcCheck } from "../../passes/tools/rules/llc-check.ts";
import { toolChoice } from "../../runner/config/defaults.ts";
import { InputError } from "../../support/diagnostics.ts";
import { interruptedStatus, interruption } from "../../support/interruption.ts";
import {
  type TargetSettings,
  type TargetSource,
  targetEnvironment,
  targetSettingsOf,
} from "../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { llcWarning } from "../llc-messages.ts";
import { LlcPool } from "../llc-pool.ts";
import type { Llc } from "./pair.ts";
import { secondsFor, selectEach } from "./select.ts";
import { opcodesIn, testsIn } from "./tests.ts";

export interface LlcRequest {
  /** `builtin`, or a program's name or path. */
  readonly llc: string;
  readonly seconds: number | undefined;
  readonly triple: string;
  /** From the command line, which wins over a config. */
  readonly source: TargetSource;
  readonly configured?: TargetSettings;
}

/** Gives the exit status instead if the user interrupts. */
export async function withLlc<Result extends object>(
  cx: ToolContext,
  request: LlcRequest,
  work: (llc: Omit<Llc, "warn">) => Promise<Result>,
): Promise<Result | ExitStatus> {
  const program = toolChoice("llc", request.llc, cx.cwd, cx.env.PATH);
  if (program === "external") throw new InputError("llc: expected a path, or 'builtin'");
  const source = chooseSource(
    parseTriple(request.triple),
    { ...targetSettingsOf(cx.env), ...request.configured },
    request.source,
  );
  const env = { ...cx.env, ...targetEnvironment(source) };
  const interrupt = interruption(cx);
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  interrupt.addEventListener("abort", () => ending.abort());
  const pool = new LlcPool(1, ending.signal);
  try {
    return await work({ pool, program, env, cwd: cx.cwd, seconds: secondsFor(program, request.seconds) });
  } catch (error) {
    const status = await interruptedStatus(interrupt);
    if (status === undefined) throw error;
    return status;
  } finally {
    ending.abort();
    await pool.close();
  }
}

/** For `mirlit rules --llc`. */
export const checkWithLlc: LlcCheck = (cx, { mir, args, ...request }) =>
  withLlc(cx, request, async (llc) => {
    const said = new Set<string>();
    const warn = (line: string): void => void said.add(line);
    const { outcomes } = await selectEach(testsIn(mir), {
      ...llc,
      warn,
      args: [`-mtriple=${request.triple}`, ...args],
    });
    for (const line of said) cx.warn(llcWarning(line, "<generated tests>"));
    return new Map(
      Array.from(outcomes, ([name, outcome]) => [
        name,
        outcome.kind === "selected" ? { kind: outcome.kind, opcodes: opcodesIn(outcome.printed.body) } : outcome,
      ]),
    );
  });
