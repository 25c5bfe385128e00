// Runs llc for the updaters, built in or not, so that a hang or Ctrl-C can always end it.
import { constants } from "node:os";
import type { Tinypool } from "tinypool";
import { InputError } from "../support/diagnostics.ts";
import { systemReason } from "../support/files.ts";
import { sendSignal, timerMilliseconds } from "../support/process/system.ts";
import type { Environment, ExitStatus } from "../support/tool.ts";
import { LIMITS } from "./limits.ts";
import { Watchdog } from "./watchdog.ts";

export interface LlcCall {
  /** `builtin`, or a program's path. */
  readonly program: string;
  readonly args: readonly string[];
  readonly stdin: string;
  readonly cwd: string;
  readonly env: Environment;
}

export interface LlcResult {
  readonly stdout: string;
  readonly stderr: string;
  /** The first line of each. */
  readonly warnings: readonly string[];
  /** Completes "llc …", as in "crashed (SIGSEGV)". Absent if it succeeded. */
  readonly failure?: string;
  readonly timedOut?: boolean;
}

export interface LlcExit {
  readonly status: ExitStatus;
  readonly stdout: string;
  readonly stderr: string;
  /** Those of the built-in llc, which keeps them out of a test's pipeline. */
  readonly ownWarnings?: string;
}

/** The second form is how llc reports a processor or a feature that it does not know. */
const WARNING = /^(?:.*: )?warning: .*|^.* \(ignoring \w+\)$/gim;

function failedWithoutOutput(failure: string): LlcResult {
  return { stdout: "", stderr: "", warnings: [], failure };
}

function describe({ status, stdout, stderr, ownWarnings = "" }: LlcExit): LlcResult {
  const printed = { stdout, stderr, warnings: [...new Set((ownWarnings + stderr).match(WARNING))] };
  if (status === 0) return printed;
  const signal = Object.entries(constants.signals).find(([, number]) => number === -status)?.[0];
  return { ...printed, failure: signal ? `crashed (${signal})` : `exited with status ${status}` };
}

export const tooSlow = (seconds: number): string => `did not end within ${seconds} s (--timeout sets this limit)`;

export class LlcPool {
  readonly #workers: number;
  readonly #interrupt: AbortSignal;
  #watchdog: Watchdog | undefined;
  #threads: Promise<Tinypool> | undefined;

  /** The caller has at most `workers` calls under way at a time. */
  constructor(workers: number, interrupt: AbortSignal) {
    this.#workers = workers;
    this.#interrupt = interrupt;
  }

  async #runBuiltIn(call: LlcCall, signal: AbortSignal): Promise<LlcResult> {
    const filename = new URL("../dist/llc.worker.js", import.meta.url).href;
    this.#threads ??= import("tinypool").then(({ Tinypool }) =>
      // A hook's stray error may end a thread between two calls. The pool then starts another.
      new Tinypool({ filename, minThreads: 1, maxThreads: this.#workers, idleTimeout: 60_000 }).on("error", () => {}),
    );
    try {
      return describe(await (await this.#threads).run({ ...call, env: { ...call.env } }, { signal }));
    } catch (error) {
      signal.throwIfAborted();
      return failedWithoutOutput(`crashed (${(error as Error).message})`);
    }
  }

  async #runProgram({ program, args, stdin, cwd, env }: LlcCall, signal: AbortSignal): Promise<LlcResult> {
    const { execa } = await import("execa");
    signal.throwIfAborted();
    const watchdog = (this.#watchdog ??= new Watchdog(execa));
    const child = execa(program, args, {
      input: stdin,
      cwd,
      env,
      extendEnv: false,
      stripFinalNewline: false,
      maxBuffer: LIMITS.llcOutputCharacters,
      reject: false,
      // In a group of its own, since it may be a script that starts the real one.
      detached: true,
    });
    const group = child.pid;
    if (group === undefined) throw new InputError(`cannot run '${program}': ${systemReason((await child).cause)}`);
    watchdog.watch(group);
    const killGroup = (): void => void sendSignal(-group, "SIGKILL");
    signal.addEventListener("abort", killGroup);
    const result = await child;
    signal.removeEventListener("abort", killGroup);
    // A script may have left something running.
    killGroup();
    watchdog.forget(group);
    signal.throwIfAborted();
    if (result.isMaxBuffer) return failedWithoutOutput(`printed more than ${LIMITS.llcOutputCharacters} characters`);
    return describe({
      stdout: result.stdout,
      stderr: result.stderr,
      status: result.exitCode ?? -constants.signals[result.signal ?? "SIGKILL"],
    });
  }

  /** Rejects on an interrupt. A limit of 0 seconds is none. */
  async run(call: LlcCall, seconds: number): Promise<LlcResult> {
    this.#interrupt.throwIfAborted();
    const ending = new AbortController();
    const end = (): void => ending.abort();
    const timer = seconds > 0 ? setTimeout(end, timerMilliseconds(seconds)) : undefined;
    this.#interrupt.addEventListener("abort", end);
    try {
      return await (call.program === "builtin"
        ? this.#runBuiltIn(call, ending.signal)
        : this.#runProgram(call, ending.signal));
    } catch (error) {
      if (this.#interrupt.aborted || !ending.signal.aborted) throw error;
      return { ...failedWithoutOutput(tooSlow(seconds)), timedOut: true };
    } finally {
      clearTimeout(timer);
      this.#interrupt.removeEventListener("abort", end);
    }
  }

  async close(): Promise<void> {
    await this.#watchdog?.close();
    await (await this.#threads)?.destroy();
  }
}
