// Runs llc for the updaters, built in or not, so that a hang or Ctrl-C can always end it.
import { constants } from "node:os";
import type { Tinypool } from "tinypool";
import { statusOf } from "../runner/shell/processes.ts";
import { sendSignal, timerMilliseconds } from "../runner/system.ts";
import type { ToolResult } from "../support/capture.ts";
import { InputError } from "../support/diagnostics.ts";
import { systemReason } from "../support/files.ts";
import type { Environment } from "../support/tool.ts";
import { CommandShell, type ShellCommand } from "./command-shell.ts";
import { LIMITS } from "./limits.ts";

export interface LlcCall {
  /** `builtin`, or a program's path. */
  readonly program: string;
  readonly args: readonly string[];
  readonly stdin: string;
  /** A file that holds `stdin`. A program starts sooner with one. */
  readonly stdinPath?: string;
  readonly cwd: string;
  readonly env: Environment;
}

export interface LlcResult {
  readonly stdout: string;
  readonly stderr: string;
  /** Completes "llc …", as in "crashed (SIGSEGV)". Absent if it succeeded. */
  readonly failure?: string;
}

type Exit = Pick<ToolResult, "status" | "stdout" | "stderr">;

function failedWithoutOutput(failure: string): LlcResult {
  return { stdout: "", stderr: "", failure };
}

function describe({ status, stdout, stderr }: Exit): LlcResult {
  if (status === 0) return { stdout, stderr };
  const signal = Object.entries(constants.signals).find(([, number]) => number === -status)?.[0];
  return { stdout, stderr, failure: signal ? `crashed (${signal})` : `exited with status ${status}` };
}

async function runProgram({ program, args, stdin, cwd, env }: LlcCall, signal: AbortSignal): Promise<LlcResult> {
  const { execa } = await import("execa");
  signal.throwIfAborted();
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
  const killGroup = (): void => {
    if (child.pid) sendSignal(-child.pid, "SIGKILL");
  };
  signal.addEventListener("abort", killGroup);
  const result = await child;
  signal.removeEventListener("abort", killGroup);
  signal.throwIfAborted();
  if (child.pid === undefined) throw new InputError(`cannot run '${program}': ${systemReason(result.cause)}`);
  if (result.isMaxBuffer) {
    return failedWithoutOutput(`printed more than ${LIMITS.llcOutputCharacters} characters`);
  }
  return describe({ stdout: result.stdout, stderr: result.stderr, status: statusOf(result.exitCode, result.signal) });
}

export class LlcPool {
  readonly #workers: number;
  readonly #interrupt: AbortSignal;
  readonly #idleShells = new Map<Environment, CommandShell[]>();
  #threads: Promise<Tinypool> | undefined;

  /** The caller has at most `workers` calls under way at a time. */
  constructor(workers: number, interrupt: AbortSignal) {
    this.#workers = workers;
    this.#interrupt = interrupt;
  }

  async #runBuiltIn(call: LlcCall, signal: AbortSignal): Promise<LlcResult> {
    const filename = new URL("../dist/llc.worker.js", import.meta.url).href;
    this.#threads ??= import("tinypool").then(
      ({ Tinypool }) => new Tinypool({ filename, minThreads: 1, maxThreads: this.#workers, idleTimeout: 60_000 }),
    );
    try {
      return describe(await (await this.#threads).run({ ...call, env: { ...call.env } }, { signal }));
    } catch (error) {
      signal.throwIfAborted();
      return failedWithoutOutput(`crashed (${(error as Error).message})`);
    }
  }

  async #runInShell(command: ShellCommand, env: Environment, signal: AbortSignal): Promise<LlcResult> {
    const idle = this.#idleShells.get(env) ?? [];
    // Files come folder by folder, so the shells of other environments have had their turn.
    if (!this.#idleShells.has(env)) this.#endShells();
    const shell = idle.pop() ?? new CommandShell(env);
    const end = (): void => shell.end();
    signal.addEventListener("abort", end);
    try {
      const result = describe(await shell.run(command));
      this.#idleShells.set(env, [...(this.#idleShells.get(env) ?? []), shell]);
      return result;
    } catch (error) {
      end();
      signal.throwIfAborted();
      return failedWithoutOutput((error as Error).message);
    } finally {
      signal.removeEventListener("abort", end);
    }
  }

  #endShells(): void {
    for (const shell of [...this.#idleShells.values()].flat()) shell.end();
    this.#idleShells.clear();
  }

  #start(call: LlcCall, signal: AbortSignal): Promise<LlcResult> {
    const { program, stdinPath, env } = call;
    if (program === "builtin") return this.#runBuiltIn(call, signal);
    return stdinPath === undefined ? runProgram(call, signal) : this.#runInShell({ ...call, stdinPath }, env, signal);
  }

  /** Rejects on an interrupt. A limit of 0 seconds is none. */
  async run(call: LlcCall, seconds: number): Promise<LlcResult> {
    this.#interrupt.throwIfAborted();
    const ending = new AbortController();
    const end = (): void => ending.abort();
    const timer = seconds > 0 ? setTimeout(end, timerMilliseconds(seconds)) : undefined;
    this.#interrupt.addEventListener("abort", end);
    try {
      return await this.#start(call, ending.signal);
    } catch (error) {
      if (this.#interrupt.aborted || !ending.signal.aborted) throw error;
      return failedWithoutOutput(`did not end within ${seconds} s`);
    } finally {
      clearTimeout(timer);
      this.#interrupt.removeEventListener("abort", end);
    }
  }

  async close(): Promise<void> {
    this.#endShells();
    await (await this.#threads)?.destroy();
  }
}
