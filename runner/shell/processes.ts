// Starts a test's external programs, and sees that none outlives it.
import { spawn } from "node:child_process";
import { closeSync, existsSync, fstatSync, readFileSync, rmSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { systemReason } from "../../support/files.ts";
import { lacksInterpreter } from "../../support/process/executables.ts";
import { HAS_PROC, killTrees, processesUnder } from "../../support/process/process-tree.ts";
import { PROCESS_ID, sendSignal } from "../../support/process/system.ts";
import type { Environment, ExitStatus, Output } from "../../support/tool.ts";
import { LIMITS } from "../limits.ts";
import type { Config } from "../model.ts";
import { FINDINGS_VARIABLE, type Finding } from "../warnings.ts";
import { ReportBuffer } from "./buffers.ts";
import { type Exit, Launcher } from "./launcher.ts";
import { type Drain, drain, feed, type Pipe, PipePool, wakeOpeners } from "./pipes.ts";
import { withShims } from "./shims.ts";
import { ShellError } from "./state.ts";

export interface Launch {
  readonly path: string;
  /** With the program's name first. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly config: Config;
  /** A number is an open file. A pipe's reading end is closed here once the program has it. */
  readonly stdin: number | Uint8Array | Pipe | undefined;
  /** Called if the program ends with more of the given bytes unread than a pipe holds. */
  readonly onBrokenPipe?: () => void;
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

const isReported = (end: Launch["stdout"]): boolean => end instanceof ReportBuffer;

/** A name by which another process can open the same input afresh. */
function pathOfInput(stdin: Launch["stdin"]): string | undefined {
  if (typeof stdin === "number") return fstatSync(stdin).isFile() ? `/proc/${PROCESS_ID}/fd/${stdin}` : undefined;
  return stdin === undefined ? "/dev/null" : undefined;
}

export function statusOf(code: number | null | undefined, signal: NodeJS.Signals | null | undefined): ExitStatus {
  return code ?? -constants.signals[signal ?? "SIGKILL"];
}

/** One per worker. */
export class Processes {
  readonly scratch: string;
  readonly #findingsFile: string;
  readonly #onStart: (id: number) => void;
  readonly #pipes: PipePool;
  #pipesInUse: Pipe[] = [];
  /** Process groups that may still have members. */
  readonly #groups = new Set<number>();
  readonly #drains = new Set<Drain>();
  #python: string | undefined;
  /** Most programs get the same, and the launcher is then not sent it again. */
  #lastEnv: { given: Environment; config: Config; path: string; full: Environment } | undefined;
  #launcher: Launcher | undefined;
  #hasStarted = false;

  /** `python` is the interpreter that has read the run's configs, if one has. */
  constructor(scratch: string, python: string | undefined, onStart: (id: number) => void) {
    this.#python = HAS_PROC ? python : undefined;
    this.scratch = scratch;
    this.#findingsFile = `${scratch}/findings`;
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
    for (const pipe of this.#pipesInUse) this.#pipes.recycle(pipe);
    this.#pipesInUse = [];
  }

  /** Resolves once the program has exited and its output has been read. */
  async run(launch: Launch): Promise<ExitStatus> {
    const { path, args, cwd, stdin, stdout, stderr } = launch;
    if (lacksInterpreter(path)) throw new ShellError(`Could not create process (${path}) due to: Exec format error`);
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
    // Node's own attempt gives the reason.
    if (!exit) return this.#spawn(launch, env);
    if (exit.remains) {
      const { id, drain } = exit.remains;
      await this.#finishReading(id, [drain], isReported(stdout) && isReported(stderr) ? [] : [drain], launch.config);
    }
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
    const last = this.#lastEnv;
    if (last?.given === given && last.config === config && last.path === path) return last.full;
    // A shim leads to the chosen tool, so a script that stands in for that tool would call itself.
    const isChosen = path === config.llc || path === config.filecheck;
    const PATH = isChosen || !given.PATH ? given.PATH : withShims(given.PATH, this.scratch, config);
    const full = { ...given, PATH, [FINDINGS_VARIABLE]: this.#findingsFile };
    this.#lastEnv = { given, config, path, full };
    return full;
  }

  readonly #adopt = (id: number): void => {
    this.#groups.add(id);
    this.#onStart(id);
  };

  async #spawn(launch: Launch, env: Environment): Promise<ExitStatus> {
    const { path, args, cwd, stdin, stdout, stderr, onBrokenPipe } = launch;
    const source = stdin instanceof Uint8Array ? this.pipe() : stdin;
    let isRunning = true;
    const feeding = stdin instanceof Uint8Array ? feed(source as Pipe, stdin, () => isRunning) : undefined;
    const handedOver = isPipe(source) ? [source.reader] : [];
    const drains: Drain[] = [];
    const needed: Drain[] = [];
    const output = (end: Launch["stdout"]): number => {
      if (typeof end === "number") return end;
      const pipe = isPipe(end) ? end : this.pipe();
      handedOver.push(pipe.writer);
      if (isPipe(end)) return pipe.writer;
      const reading = drain(pipe.reader, end);
      drains.push(reading);
      if (!isReported(end)) needed.push(reading);
      return pipe.writer;
    };

    const waker = isPipe(source) ? setInterval(wakeOpeners, WAKE_MILLISECONDS, source.path) : undefined;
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
            stdio: [
              isPipe(source) ? source.reader : (source ?? "ignore"),
              out,
              stderr === stdout ? out : output(stderr),
            ],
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
      isRunning = false;
      if ((await feeding) === false) onBrokenPipe?.();
    }
    await this.#finishReading(id as number, drains, needed, launch.config);
    return status;
  }

  /** The next command needs its input to the end. The report does not wait long for a process that lives on. */
  async #finishReading(
    id: number,
    drains: readonly Drain[],
    needed: readonly Drain[],
    { shell }: Config,
  ): Promise<void> {
    for (const each of drains) {
      this.#drains.add(each);
      void each.finished.then(() => this.#drains.delete(each));
      each.poll();
    }
    const allRead = Promise.all(drains.map((each) => each.finished));
    const failure = (await Promise.all(needed.map((each) => each.finished))).find(Boolean);
    // Bash goes on at once, where lit waits for the output to close.
    const linger = shell === "bash" ? 0 : LIMITS.lingerMilliseconds;
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([allRead, new Promise((resolve) => (timer = setTimeout(resolve, linger)))]);
    clearTimeout(timer);
    if (!sendSignal(-id, 0)) this.#groups.delete(id);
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

  /** What built-in tools that ran as shims have found since the last call. */
  takeFindings(): Finding[] {
    const channel = this.#findingsFile;
    if (!this.#hasStarted || !existsSync(channel)) return [];
    const lines = readFileSync(channel, "utf8").split("\n").slice(0, -1);
    rmSync(channel);
    return lines.map((line) => JSON.parse(line) as Finding);
  }

  /** Ends whatever the test left running, and says whether there was any. */
  async endLeftovers(): Promise<boolean> {
    const hasSurvivors = (): boolean =>
      this.#drains.size > 0 || (this.#groups.size > 0 && processesUnder([...this.#groups]).length > 0);
    if (hasSurvivors()) await sleep(SETTLE_MILLISECONDS);
    const leaked = hasSurvivors();
    if (leaked) this.killAll();
    this.#groups.clear();
    this.#drains.clear();
    this.#hasStarted = false;
    return leaked;
  }
}
