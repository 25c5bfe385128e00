// Where llc runs: always in another process, so that a hang or Ctrl-C can end it.

import type { ToolCall } from "../../support/capture.ts";
import { LimitError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { WorkerPool } from "../../support/process/pool.ts";
import { residentMegabytes } from "../../support/process/process-tree.ts";
import { type ProgramCall, runProgram } from "../../support/process/run.ts";
import { NODE, timerMilliseconds } from "../../support/process/system.ts";
import { loadsHooks } from "../../support/target-settings.ts";
import { FINDINGS_VARIABLE, type ToolContext } from "../../support/tool.ts";
import { endless, failed, type LlcExit, type LlcResult, resultOf } from "./result.ts";

type Call = Required<ToolCall> & Pick<ProgramCall, "encoding" | "onStart">;

const MEMORY_POLL_MS = 250;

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

  /**
   * `program` is `builtin` or a path. A limit of 0 is none. Memory is watched, since a limit on the address space
   * would stop a build with sanitizers from starting. Rejects on an interrupt, and once closed.
   */
  async run(program: string, call: Call, seconds: number, megabytes: number = 0): Promise<LlcResult> {
    const limit = new AbortController();
    const signal = AbortSignal.any([this.#interrupt, this.#closing.signal, limit.signal]);
    signal.throwIfAborted();
    const timers = seconds > 0 ? [setTimeout(() => limit.abort(), timerMilliseconds(seconds))] : [];
    const watchMemory = (pid: number): void => {
      timers.push(setInterval(() => residentMegabytes(pid) > megabytes && limit.abort(), MEMORY_POLL_MS));
    };
    try {
      return await this.#start(program, megabytes > 0 ? { ...call, onStart: watchMemory } : call, signal);
    } catch (error) {
      if (error instanceof LimitError) return failed(error.message);
      if (!limit.signal.aborted) throw error;
      return endless(seconds, megabytes);
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  /** Ends the calls that are under way too. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#workers.close();
  }
}
