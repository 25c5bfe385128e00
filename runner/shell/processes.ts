// Starts a test's external programs, and sees that none outlives it.

import { closeSync, existsSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { systemReason } from "../../support/files.ts";
import { lacksInterpreter } from "../../support/process/executables.ts";
import { type Drain, drain, feed, isPipe, type Pipe, PipePool, wakeOpeners } from "../../support/process/pipes.ts";
import { killTrees, processesUnder } from "../../support/process/process-tree.ts";
import { type Program, startProgram } from "../../support/process/spawn.ts";
import { sendSignal, setUmask } from "../../support/process/system.ts";
import { type Environment, type ExitStatus, FINDINGS_VARIABLE, type Output } from "../../support/tool.ts";
import { LIMITS } from "../limits.ts";
import type { Config } from "../model.ts";
import type { Finding } from "../warnings.ts";
import { ReportBuffer } from "./buffers.ts";
import { OpenFile } from "./redirects.ts";
import { limitedCommand } from "./resources.ts";
import { withShims } from "./shims.ts";
import { type Restrictions, ShellError } from "./state.ts";

/** The ends of pipes that the program gets are closed here once it has them. */
export interface Launch extends Restrictions {
  readonly path: string;
  /** With the program's name first. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  /** A number is an open file. */
  readonly stdin?: number | Uint8Array | Pipe;
  /** Called if the program ends with more of the given bytes unread than a pipe holds. */
  readonly onBrokenPipe?: () => void;
  /** The two may be the same. */
  readonly stdout: Output | Pipe;
  readonly stderr: Output | Pipe;
}

const WAKE_MILLISECONDS = 100;
/** A helper that is just ending, such as bash's `<(…)`, has this long to do so. */
const SETTLE_MILLISECONDS = 200;

/** One per worker. */
export class Processes {
  readonly scratch: string;
  readonly pipes: PipePool;
  readonly #findingsFile: string;
  readonly #onStart: (id: number) => void;
  /** Process groups that may still have members. */
  readonly #groups = new Set<number>();
  readonly #drains = new Set<Drain>();

  constructor(scratch: string, onStart: (id: number) => void) {
    this.scratch = scratch;
    this.pipes = new PipePool(scratch);
    this.#findingsFile = `${scratch}/findings`;
    this.#onStart = onStart;
  }

  /** The program has started by the time this returns. Resolves once it has exited and its output has been read. */
  async run(launch: Launch, config: Config): Promise<ExitStatus> {
    const { path, stdin, onBrokenPipe } = launch;
    const cannotStart = (reason: string): Error =>
      new ShellError(`Could not create process (${path}) due to: ${reason}`);
    if (lacksInterpreter(path)) throw cannotStart("Exec format error");
    const source = stdin instanceof Uint8Array ? this.pipes.open() : stdin;
    let isRunning = true;
    const feeding = stdin instanceof Uint8Array ? feed(source as Pipe, stdin, () => isRunning) : undefined;
    const waker = isPipe(source) ? setInterval(wakeOpeners, WAKE_MILLISECONDS, source.path) : undefined;
    const drains: Drain[] = [];
    let program: Program;
    try {
      program = this.#start(launch, source, config, drains);
      await program.exited;
    } catch (error) {
      throw cannotStart(systemReason(error));
    } finally {
      clearInterval(waker);
      isRunning = false;
      if ((await feeding) === false) onBrokenPipe?.();
    }
    await this.#finishReading(drains, config);
    const group = program.pid as number;
    if (!sendSignal(-group, 0)) this.#groups.delete(group);
    return program.exited;
  }

  #environmentOf({ path, env }: Launch, config: Config): Environment {
    // With no PATH, as after `env -i`, a program finds no shim, and its environment is left as the test made it.
    if (env.PATH === undefined && !path.startsWith(this.scratch)) return env;
    // A shim leads to the chosen tool, so a script that stands in for that tool would call itself.
    const isChosen = path === config.llc || path === config.filecheck;
    const PATH = isChosen || !env.PATH ? env.PATH : withShims(env.PATH, this.scratch, config);
    return { ...env, PATH, [FINDINGS_VARIABLE]: this.#findingsFile };
  }

  /** Adds to `drains` what reads the program's output. */
  #start(launch: Launch, source: number | Pipe | undefined, config: Config, drains: Drain[]): Program {
    const { cwd, stdout, stderr, limits } = launch;
    const handedOver = isPipe(source) ? [source.reader] : [];
    const descriptorOf = (sink: Output | Pipe): number => {
      if (sink instanceof OpenFile) return sink.descriptor;
      const pipe = isPipe(sink) ? sink : this.pipes.open();
      handedOver.push(pipe.writer);
      if (!isPipe(sink)) drains.push(drain(pipe.reader, sink));
      return pipe.writer;
    };
    let restoreUmask: (() => void) | undefined;
    try {
      const input = isPipe(source) ? source.reader : (source ?? "ignore");
      const output = descriptorOf(stdout);
      const stdio: ("ignore" | number)[] = [input, output, stderr === stdout ? output : descriptorOf(stderr)];
      const env = this.#environmentOf(launch, config);
      const command = [launch.path, ...launch.args.slice(1)];
      const [path, ...args] = limits ? limitedCommand(limits, command) : command;
      restoreUmask = setUmask(launch.umask);
      const program = startProgram(path, args, {
        argv0: limits ? path : launch.args[0],
        cwd,
        env,
        stdio,
        detached: true,
      });
      if (program.pid !== undefined) {
        this.#groups.add(program.pid);
        this.#onStart(program.pid);
      }
      return program;
    } finally {
      restoreUmask?.();
      for (const descriptor of handedOver) closeSync(descriptor);
    }
  }

  /** The next command needs its input to the end. The report does not wait long for a process that lives on. */
  async #finishReading(drains: readonly Drain[], { shell }: Config): Promise<void> {
    for (const each of drains) {
      this.#drains.add(each);
      void each.finished.then(() => this.#drains.delete(each));
      each.poll();
    }
    const needed = drains.filter(({ sink }) => !(sink instanceof ReportBuffer));
    const failure = (await Promise.all(needed.map((each) => each.finished))).find(Boolean);
    // Bash goes on at once, where lit waits for the output to close.
    const linger = shell === "bash" ? 0 : LIMITS.lingerMilliseconds;
    let timer: NodeJS.Timeout | undefined;
    const allRead = Promise.all(drains.map((each) => each.finished));
    await Promise.race([allRead, new Promise((resolve) => (timer = setTimeout(resolve, linger)))]);
    clearTimeout(timer);
    if (failure) throw failure;
  }

  killAll(): void {
    killTrees([...this.#groups]);
    for (const each of this.#drains) each.abandon();
  }

  /** What built-in tools that ran as shims have found since the last call. */
  takeFindings(): Finding[] {
    if (!existsSync(this.#findingsFile)) return [];
    const lines = readFileSync(this.#findingsFile, "utf8").split("\n").slice(0, -1);
    rmSync(this.#findingsFile);
    return lines.map((line) => JSON.parse(line) as Finding);
  }

  /** Ends whatever the test left running, and says whether there was any. */
  async endLeftovers(): Promise<boolean> {
    const hasSurvivors = (): boolean => this.#drains.size > 0 || processesUnder([...this.#groups]).length > 0;
    if (hasSurvivors()) await sleep(SETTLE_MILLISECONDS);
    const leaked = hasSurvivors();
    if (leaked) this.killAll();
    this.#groups.clear();
    this.#drains.clear();
    return leaked;
  }
}
