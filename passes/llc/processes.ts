// Where llc runs: always in another process, so that a hang or Ctrl-C can end it.
import type { ToolCall } from "../../support/capture.ts";
import { LimitError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { WorkerPool } from "../../support/process/pool.ts";
import { type ProgramCall, runProgram } from "../../support/process/run.ts";
import { NODE, timerMilliseconds } from "../../support/process/system.ts";
import { loadsHooks } from "../../support/target-settings.ts";
import { FINDINGS_VARIABLE, type ToolContext } from "../../support/tool.ts";
import { failed, type LlcExit, type LlcResult, resultOf, tooSlow } from "./result.ts";

type Call = Required<ToolCall> & Pick<ProgramCall, "encoding">;

/** One for a command, which closes it. */
export class LlcProcesses {
  readonly #workers: WorkerPool<LlcExit>;
  readonly #closing = new AbortController();
  readonly #interrupt: AbortSignal;

  constructor(cx: Pick<ToolContext, "cwd" | "env">, interrupt: AbortSignal) {
    this.#workers = new WorkerPool("dist/llc.worker.cjs", cx);
    this.#interrupt = interrupt;
  }

  async #start(program: string, call: Call, signal: AbortSignal): Promise<LlcResult> {
    if (program !== "builtin") return resultOf(await runProgram(program, call, signal));
    if (loadsHooks(call)) {
      const args = [packagePath("dist/mirlit.cjs"), "llc", ...call.args];
      const env = { ...call.env, [FINDINGS_VARIABLE]: undefined };
      return resultOf(await runProgram(NODE, { ...call, args, env }, signal));
    }
    let exit!: LlcExit;
    const onMessage = (message: LlcExit): boolean => ((exit = message), true);
    const death = await this.#workers.run({ request: call, onMessage, signal, endsWithUs: true });
    signal.throwIfAborted();
    return death ? failed(death.message, death.stderr) : resultOf(exit);
  }

  /** `program` is `builtin` or a path. A limit of 0 seconds is none. Rejects on an interrupt, and once closed. */
  async run(program: string, call: Call, seconds: number): Promise<LlcResult> {
    const timeout = new AbortController();
    const signal = AbortSignal.any([this.#interrupt, this.#closing.signal, timeout.signal]);
    signal.throwIfAborted();
    const timer = seconds > 0 ? setTimeout(() => timeout.abort(), timerMilliseconds(seconds)) : undefined;
    try {
      return await this.#start(program, call, signal);
    } catch (error) {
      if (error instanceof LimitError) return failed(error.message);
      if (!timeout.signal.aborted) throw error;
      return { ...failed(tooSlow(seconds)), timedOut: true };
    } finally {
      clearTimeout(timer);
    }
  }

  /** Ends the calls that are under way too. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#workers.close();
  }
}
