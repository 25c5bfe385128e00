// Starts a test's external programs, and sees that none outlives it.
import { spawn } from "node:child_process";
import { closeSync, existsSync, fstatSync, openSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { systemReason } from "../../support/files.ts";
import type { Environment, ExitStatus, Output } from "../../support/tool.ts";
import { LIMITS } from "../limits.ts";
import type { Config } from "../model.ts";
import { PROCESS_ID, sendSignal } from "../system.ts";
import { WARNINGS_VARIABLE, type Warning } from "../warnings.ts";
import { type Exit, Launcher } from "./launcher.ts";
import { type Drain, drain, type Pipe, PipePool, wakeOpeners } from "./pipes.ts";
import { HAS_PROC, killTrees, processesUnder } from "./process-tree.ts";
import { shimFolder } from "./shims.ts";
import { ShellError } from "./state.ts";

export interface Launch {
  readonly path: string;
  /** With the program's name first. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly config: Config;
  /** A number is an open file. A pipe's reading end is closed here once the program has it. */
  readonly stdin: number | Uint8Array | Pipe;
  /** The two may be the same. Likewise a pipe's writing end is closed here. */
  readonly stdout: number | Output | Pipe;
  readonly stderr: number | Output | Pipe;
}

const WAKE_MILLISECONDS = 100;
/** A helper that is just ending, such as bash's `<(…)`, has this long to do so. */
const SETTLE_MILLISECONDS = 200;

export function isPipe(end: unknown): end is Pipe {
  return typeof end === "object" && end !== null && "reader" in end;
}

function isOutput(end: Launch["stdout"]): end is Output {
  return typeof end !== "number" && !isPipe(end);
}

/** A name by which another process can open the same input afresh. */
function pathOfInput(stdin: Launch["stdin"]): string | undefined {
  if (typeof stdin === "number") return fstatSync(stdin).isFile() ? `/proc/${PROCESS_ID}/fd/${stdin}` : undefined;
  return !isPipe(stdin) && stdin.length === 0 ? "/dev/null" : undefined;
}

export function statusOf(code: number | null | undefined, signal: NodeJS.Signals | null | undefined): ExitStatus {
  return code ?? -constants.signals[signal ?? "SIGKILL"];
}

/** One per worker. */
export class Processes {
  readonly scratch: string;
  readonly #warningsFile: string;
  readonly #onStart: (id: number) => void;
  readonly #pipes: PipePool;
  #pipesInUse: Pipe[] = [];
  /** Process groups that may still have members. */
  readonly #groups = new Set<number>();
  readonly #drains = new Set<Drain>();
  #python: string | undefined;
  /** Most programs get the same, and the launcher is then not sent it again. */
  #lastEnv: { given: Environment; shims: string; full: Environment } | undefined;
  #launcher: Launcher | undefined;
  #hasStarted = false;
  #hasLeaked = false;

  /** `python` is the interpreter that has read the run's configs, if one has. */
  constructor(scratch: string, python: string | undefined, onStart: (id: number) => void) {
    this.#python = HAS_PROC ? python : undefined;
    this.scratch = scratch;
    this.#warningsFile = `${scratch}/warnings`;
    this.#onStart = onStart;
    this.#pipes = new PipePool(scratch);
  }

  pipe(): Pipe {
    const pipe = this.#pipes.open();
    this.#pipesInUse.push(pipe);
    return pipe;
  }

  /** Call when a pipeline has ended. */
  recyclePipes(): void {
    if (this.#pipesInUse.length === 0) return;
    if (this.#groups.size === 0 && !this.#hasLeaked) for (const pipe of this.#pipesInUse) this.#pipes.recycle(pipe);
    this.#pipesInUse = [];
  }

  #fileHolding(bytes: Uint8Array): number {
    const path = `${this.scratch}/input`;
    writeFileSync(path, bytes);
    const descriptor = openSync(path, "r");
    unlinkSync(path);
    return descriptor;
  }

  /** Resolves once the program has exited and its output has been read. */
  async run(launch: Launch): Promise<ExitStatus> {
    const { path, args, cwd, stdin, stdout, stderr } = launch;
    const env = this.#environmentOf(launch);
    // Only a program that shares no open file or pipe with this process can be left to the launcher.
    const python = this.#python;
    const stdinPath = python && isOutput(stdout) && isOutput(stderr) && pathOfInput(stdin);
    if (!python || !stdinPath) return this.#spawn(launch, env);
    const launcher = (this.#launcher ??= this.#startLauncher(python));
    if (!launcher?.isIdle) return this.#spawn(launch, env);
    this.#hasStarted = true;
    let exit: Exit | undefined;
    try {
      exit = await launcher.run({ path, args, cwd, env, stdinPath, stdout, stderr, onStart: this.#adopt });
    } catch (error) {
      throw error instanceof ShellError ? error : new ShellError(`Lost track of ${path}: ${(error as Error).message}`);
    }
    // Node's own attempt gives the reason, and runs a script that has no #! line.
    if (!exit) return this.#spawn(launch, env);
    if (exit.remains) await this.#finishReading(exit.remains.id, [exit.remains.drain]);
    return exit.status;
  }

  #startLauncher(python: string): Launcher | undefined {
    try {
      return new Launcher(python, this.#pipes.open(), this.#pipes.open());
    } catch {
      // Whatever is wrong, starting the program without it will say.
      this.#python = undefined;
      return undefined;
    }
  }

  #environmentOf({ path, config, env: given }: Launch): Environment {
    // A shim leads to the chosen tool, so a script that stands in for that tool would call itself.
    const shims = path === config.llc || path === config.filecheck ? "" : shimFolder(this.scratch, config);
    if (this.#lastEnv?.given !== given || this.#lastEnv.shims !== shims) {
      const PATH = (shims && `${shims}:`) + (given.PATH ?? "");
      this.#lastEnv = { given, shims, full: { ...given, PATH, [WARNINGS_VARIABLE]: this.#warningsFile } };
    }
    return this.#lastEnv.full;
  }

  readonly #adopt = (id: number): void => {
    this.#groups.add(id);
    this.#onStart(id);
  };

  async #spawn({ path, args, cwd, stdin, stdout, stderr }: Launch, env: Environment): Promise<ExitStatus> {
    const handedOver: number[] = [];
    const drains: Drain[] = [];
    const handOver = (descriptor: number): number => (handedOver.push(descriptor), descriptor);
    const input = (): number | "ignore" => {
      if (typeof stdin === "number") return stdin;
      if (isPipe(stdin)) return handOver(stdin.reader);
      return stdin.length > 0 ? handOver(this.#fileHolding(stdin)) : "ignore";
    };
    const output = (end: Launch["stdout"]): number => {
      if (typeof end === "number") return end;
      if (isPipe(end)) return handOver(end.writer);
      const pipe = this.pipe();
      drains.push(drain(pipe, end));
      return handOver(pipe.writer);
    };

    const waker = isPipe(stdin) ? setInterval(wakeOpeners, WAKE_MILLISECONDS, stdin) : undefined;
    let id: number | undefined;
    let status: ExitStatus;
    try {
      status = await new Promise((resolve, reject) => {
        try {
          const out = output(stdout);
          const child = spawn(path, args.slice(1), {
            argv0: args[0],
            cwd,
            env,
            stdio: [input(), out, stderr === stdout ? out : output(stderr)],
            detached: true,
          });
          child.on("error", reject).on("exit", (code, signal) => resolve(statusOf(code, signal)));
          id = child.pid;
        } finally {
          for (const descriptor of handedOver) closeSync(descriptor);
        }
        if (id === undefined) return;
        this.#hasStarted = true;
        this.#adopt(id);
      });
    } catch (error) {
      throw new ShellError(`Could not create process (${path}) due to: ${systemReason(error)}`);
    } finally {
      clearInterval(waker);
    }
    await this.#finishReading(id as number, drains);
    return status;
  }

  async #finishReading(id: number, drains: readonly Drain[]): Promise<void> {
    const giveUp = (): void => {
      if (!drains.some((each) => each.isOpen())) return;
      this.#hasLeaked = true;
      killTrees([id]);
      for (const each of drains) each.abandon();
    };
    // By way of setImmediate, so that output which is already waiting gets read first.
    const timer = setTimeout(() => setImmediate(giveUp), LIMITS.lingerMilliseconds);
    for (const each of drains) this.#drains.add(each);
    const failures = await Promise.all(drains.map((each) => each.finished));
    for (const each of drains) this.#drains.delete(each);
    clearTimeout(timer);
    if (!sendSignal(-id, 0)) this.#groups.delete(id);
    const failure = failures.find(Boolean);
    if (failure) throw failure;
  }

  killAll(): void {
    killTrees([...this.#groups]);
    for (const each of this.#drains) each.abandon();
  }

  /** Waits for the launcher to end. Otherwise `time` would not count the programs that it started. */
  async close(): Promise<void> {
    await this.#launcher?.close();
  }

  /** Ends whatever the test left running, and gathers the warnings of built-in tools that ran as shims. */
  async finishTest(): Promise<{ leaked: boolean; warnings: Warning[] }> {
    if (!this.#hasStarted) return { leaked: false, warnings: [] };
    const hasSurvivors = (): boolean => this.#groups.size > 0 && processesUnder([...this.#groups]).length > 0;
    if (hasSurvivors()) await sleep(SETTLE_MILLISECONDS);
    const leaked = this.#hasLeaked || hasSurvivors();
    if (leaked) this.killAll();
    this.#groups.clear();
    this.#hasStarted = this.#hasLeaked = false;

    const channel = this.#warningsFile;
    if (!existsSync(channel)) return { leaked, warnings: [] };
    const lines = readFileSync(channel, "utf8").split("\n").slice(0, -1);
    rmSync(channel);
    return { leaked, warnings: lines.map((line) => JSON.parse(line) as Warning) };
  }
}
