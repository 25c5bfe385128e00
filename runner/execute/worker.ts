// The scheduler's side of a worker. Workers are processes, so one can be ended whatever it is doing.
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { packagePath } from "../../support/package.ts";
import { killTrees } from "../../support/process/process-tree.ts";
import { unreachable } from "../../support/unreachable.ts";
import { type Config, type Result, type Test, VERDICTS } from "../model.ts";
import type { ExecutionSettings, RunnerContext } from "../settings.ts";
import type { Batch, LikelyTool, WorkerMessage, Workplace } from "./protocol.ts";

/** After a test's timeout, the worker has this long to end the test itself and say what it printed. */
const GRACE_MILLISECONDS = 1000;
const KEPT_ERROR_CHARACTERS = 4000;

export interface Assignment {
  readonly workplace: Workplace;
  readonly tests: readonly Test[];
  readonly settings: ExecutionSettings;
  readonly expectsFailure: (test: Test) => boolean | undefined;
  readonly onResult: (test: Test, result: Result) => void;
}

export class Worker {
  isAlive = true;
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  readonly #configs = new Map<Config, number>();
  #settings: ExecutionSettings | undefined;
  #current:
    | { assignment: Assignment; finished: number; start: number; resolve: (finished: number) => void }
    | undefined;
  /** The programs that the current test has started. */
  #programs: number[] = [];
  #deadline: NodeJS.Timeout | undefined;
  #stuckIn: string | undefined;
  #errors = "";

  /** It loads `likelyTools` before it is given any test. */
  constructor({ cwd, env }: RunnerContext, likelyTools: readonly LikelyTool[] = []) {
    this.#child = fork(packagePath("dist/test.worker.cjs"), likelyTools, {
      cwd,
      env: {
        ...env,
        PATH: `${env.PATH}:/usr/bin:/bin`,
        // Loading extra certificates would triple the start-up, and a worker uses no network.
        NODE_EXTRA_CA_CERTS: undefined,
        // `node --watch` sets this, and Node then sends messages of its own on the worker's channel.
        WATCH_REPORT_DEPENDENCIES: undefined,
      },
      execArgv: [],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      detached: true,
    });
    const keep = (text: unknown): void =>
      void (this.#errors = (this.#errors + String(text)).slice(0, KEPT_ERROR_CHARACTERS));
    this.#child.stderr?.on("data", keep);
    this.#child.on("error", keep);
    this.#child.on("message", (message: WorkerMessage) => this.#receive(message));
    this.#ended = new Promise((resolve) =>
      this.#child.on("close", (code, signal) => resolve(this.#onEnd(signal ?? `exit code ${code}`))),
    );
    this.#setHandles("unref");
  }

  /** A worker keeps this process alive only once something waits for it, or a stalled config would hang the run. */
  #setHandles(state: "ref" | "unref"): void {
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null]) handle?.[state]();
  }

  /** Resolves to how many of the tests got a result. */
  run(assignment: Assignment): Promise<number> {
    if (!this.#settings) this.#setHandles("ref");
    const newConfigs: Config[] = [];
    const jobs = assignment.tests.map((test) => {
      if (!this.#configs.has(test.config)) {
        this.#configs.set(test.config, this.#configs.size);
        newConfigs.push(test.config);
      }
      const config = this.#configs.get(test.config) as number;
      return {
        sourcePath: test.sourcePath,
        execPath: test.execPath,
        config,
        expectsFailure: assignment.expectsFailure(test),
      };
    });
    return new Promise((resolve) => {
      this.#current = { assignment, finished: 0, start: Date.now(), resolve };
      const { workplace, settings } = assignment;
      const setup = settings === this.#settings ? undefined : { workplace, settings };
      this.#settings = settings;
      // One that could not be started has no channel, and is about to end.
      if (this.#child.connected) this.#child.send({ setup, newConfigs, jobs } satisfies Batch);
    });
  }

  #receive(message: WorkerMessage): void {
    switch (message.kind) {
      case "results":
        if (this.#stuckIn === undefined) this.#finishTests(message.results, message.isLast);
        return;
      case "process":
        this.#programs.push(message.id);
        return;
      case "deadline":
        clearTimeout(this.#deadline);
        if (message.milliseconds === 0) return;
        this.#deadline = setTimeout(() => {
          this.#stuckIn = message.activity;
          this.#kill();
        }, message.milliseconds + GRACE_MILLISECONDS);
        return;
      default:
        unreachable(message);
    }
  }

  #finishTests(results: readonly Result[], isLast: boolean): void {
    const current = this.#current;
    clearTimeout(this.#deadline);
    this.#programs = [];
    if (!current) return;
    current.start = Date.now();
    if (isLast) this.#current = undefined;
    for (const result of results) current.assignment.onResult(current.assignment.tests[current.finished++], result);
    if (isLast) current.resolve(current.finished);
  }

  #onEnd(cause: string): void {
    this.isAlive = false;
    killTrees(this.#programs);
    const current = this.#current;
    if (!current) return clearTimeout(this.#deadline);
    const times = {
      start: current.start / 1000,
      elapsed: (Date.now() - current.start) / 1000,
      worker: this.#child.pid,
    };
    if (this.#stuckIn === undefined) {
      // Any of the tests that are left may have killed it, so they are handed back.
      if (current.assignment.tests.length - current.finished > 1) return this.#finishTests([], true);
      const reason = this.#errors.includes("out of memory") ? "ran out of memory" : `died (${cause})`;
      const output = `The worker ${reason} while it ran this test.\n${this.#errors}`;
      return this.#finishTests([{ verdict: VERDICTS.FAIL, output, ...times }], true);
    }
    const { timeout } = current.assignment.tests[current.finished].config;
    const output = `Exit Code: -9\nTimeout: Reached timeout of ${timeout} seconds\n\nCommand Output (stdout):\n--\n${this.#stuckIn}\n--\n`;
    this.#finishTests([{ verdict: VERDICTS.TIMEOUT, output, ...times }], true);
  }

  #kill(): void {
    if (this.#child.pid !== undefined) killTrees([this.#child.pid, ...this.#programs]);
  }

  /** Its current test, if it has one, gets no result. */
  stop(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    this.#setHandles("ref");
    if (current) this.#kill();
    // For a child that could not be started, Node would signal this whole process group.
    else if (this.#child.pid !== undefined) this.#child.kill("SIGTERM");
    current?.resolve(current.finished);
    return this.#ended;
  }
}
