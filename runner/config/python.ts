// Talks to python/worker.py: one JSON line each way per request, on descriptor 3, since configs print.

import { readFileSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import type { Release } from "../../passes/target/releases.ts";
import { InputError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { killTrees } from "../../support/process/process-tree.ts";
import { type Program, startProgram } from "../../support/process/spawn.ts";
import { timerMilliseconds } from "../../support/process/system.ts";
import { type Config, type Result, type Test, VERDICTS } from "../model.ts";
import type { DiscoverySettings, ExecutionSettings, RunnerContext } from "../settings.ts";
import { baseEnvironment } from "./defaults.ts";

export interface PythonConfig {
  readonly config: Config;
  /** Who lists a folder's tests: nobody, the runner by suffix, or the format's own code. */
  readonly listing: "none" | "suffixes" | "python";
  readonly standalone: boolean;
}

export interface PythonSuite extends PythonConfig {
  readonly name: string;
  readonly sourceRoot: string;
  readonly execRoot: string;
  /** Absent where Python has no lit to import. */
  readonly packageRelease?: Release;
}

export interface PythonTest {
  readonly path: string;
  readonly config: PythonConfig;
  readonly parallelismGroup?: string;
  readonly pythonHandle?: number;
}

/** What configs have set on `lit_config`. */
export interface PythonTotals {
  readonly errors: number;
  readonly warnings: number;
  readonly timeout: number;
  readonly perTestCoverage: boolean;
  readonly parallelismGroups: Readonly<Record<string, number>>;
}

interface Calls {
  /** The release is the one that the stand-in for lit's package claims to be. */
  load_suite: (file: string, release: Release | null) => PythonSuite;
  load_local: (parent: number, file: string) => PythonConfig;
  list_tests: (suite: number, config: number, path: string, isFolder: boolean) => PythonTest[];
  totals: () => PythonTotals;
  /** Answers with the id of the process that runs the test, and a second time when that has ended. */
  execute: (test: number, resultFile: string, expectsFailure: boolean | null, settings: ExecutionSettings) => number;
}

interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
}

interface RunState {
  readonly scratch: string;
  readonly settings: ExecutionSettings;
  readonly signal: AbortSignal;
  readonly expectsFailure?: (test: Test) => boolean | undefined;
}

export class PythonWorker {
  readonly #child: Program;
  readonly #channel: Duplex;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;
  #failure: string | undefined;

  constructor(cx: RunnerContext, settings: DiscoverySettings) {
    const program = cx.env.MIRLIT_PYTHON || "python3";
    const setup = JSON.stringify({ ...settings, environment: baseEnvironment(cx, settings) });
    this.#child = startProgram(program, [packagePath("runner/config/python/worker.py"), setup], {
      cwd: cx.cwd,
      env: cx.env,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    this.#child.stdout?.on("data", (chunk) => cx.stdout.write(chunk));
    this.#child.stderr?.on("data", (chunk) => cx.stderr.write(chunk));
    this.#child.exited.then(
      () => this.#fail("the Python process that reads this suite's config ended early"),
      () => this.#fail(`this suite's config is written in Python, and '${program}' cannot be run`),
    );
    this.#channel = this.#child.stdio[3] as Duplex;
    const lines = createInterface(this.#channel).on("error", () => {});
    lines.on("line", (line) => {
      const reply = JSON.parse(line, (key, value) => (value === null && key !== "data" ? undefined : value)) as Reply;
      this.#waiting.get(reply.id)?.(reply);
      this.#waiting.delete(reply.id);
    });
  }

  #fail(error: string): void {
    this.#failure ??= error;
    for (const [id, answer] of this.#waiting) answer({ id, error: this.#failure });
  }

  #reply(id: number): Promise<Reply> {
    return new Promise((resolve) =>
      this.#failure ? resolve({ id, error: this.#failure }) : this.#waiting.set(id, resolve),
    );
  }

  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>> {
    const id = ++this.#lastId;
    this.#channel.write(`${JSON.stringify({ id, name, args })}\n`);
    const { value, error } = await this.#reply(id);
    if (error !== undefined) throw new InputError(error);
    return value as ReturnType<Calls[Name]>;
  }

  /** Runs a test whose format is written in Python, in a process of its own. */
  async execute(test: Test, { scratch, settings, signal, expectsFailure }: RunState): Promise<Result> {
    const [handle, timeout] = [test.pythonHandle as number, test.config.timeout];
    const file = `${scratch}/python-result-${handle}`;
    const start = Date.now() / 1000;
    const ended = this.#reply(-(this.#lastId + 1));
    const worker = await this.call("execute", handle, file, expectsFailure?.(test) ?? null, settings);
    const kill = (): void => killTrees([worker]);
    let isLate = false;
    const timer = timeout ? setTimeout(() => ((isLate = true), kill()), timerMilliseconds(timeout)) : undefined;
    signal.addEventListener("abort", kill);
    if (signal.aborted) kill();
    const { value: hasResult } = await ended;
    signal.removeEventListener("abort", kill);
    clearTimeout(timer);
    kill();
    const times = { start, elapsed: Date.now() / 1000 - start, worker };
    if (isLate) return { verdict: VERDICTS.TIMEOUT, output: `Reached timeout of ${timeout} seconds\n`, ...times };
    if (!hasResult)
      return { verdict: VERDICTS.UNRESOLVED, output: "The Python process that ran this test died.\n", ...times };
    const result = JSON.parse(readFileSync(file, "utf8")) as Result;
    rmSync(file);
    return { ...result, ...times };
  }

  async close(): Promise<void> {
    if (this.#failure) return;
    this.#channel.end();
    await this.#child.exited;
    // A program that a config left running may hold these open.
    await new Promise(setImmediate);
    for (const stream of this.#child.stdio) stream?.destroy();
  }
}
