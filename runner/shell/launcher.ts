// Node starts a program by forking itself, which takes a tenth as long as a typical llc call. A suite with a Python
// config needs Python anyway, so there a small Python process starts programs, by the far cheaper posix_spawn.
//
// A request is its length on a line, then fields parted by NUL; with no variables, those of the last request hold.
// A report is five integers, then output. A program that ends soon gets one report, and any other gets several a
// second. Id 0 says that the launcher is idle: it has just started, or could not start the program.
//
// The worker blocks for a program's first report, which costs far less than a stream and a turn of the event loop.
import { spawn } from "node:child_process";
import { closeSync, openSync, read, readSync, writeFileSync } from "node:fs";
import { packagePath } from "../../support/package.ts";
import type { Environment, ExitStatus, Output } from "../../support/tool.ts";
import type { Drain, Pipe } from "./pipes.ts";

export interface LaunchRequest {
  readonly path: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly stdinPath: string;
  readonly stdout: Output;
  readonly stderr: Output;
  /** Not called for a program that is gone, with its whole group, by the first report. */
  readonly onStart: (id: number) => void;
}

export interface Exit {
  readonly status: ExitStatus;
  /** Absent if nothing of the program was ever seen to remain. */
  readonly remains?: { readonly id: number; readonly drain: Drain };
}

interface Report {
  readonly id: number;
  readonly status: number;
  readonly stage: number;
}

const RUNNING = 1000;
const STAGE = { open: 0, drained: 1, gone: 2 };

export class Launcher {
  #isIdle = false;
  #isStopped = false;
  #isAbandoned = false;
  readonly #ended: Promise<unknown>;
  readonly #requests: number;
  readonly #reports: number;
  readonly #header = new Int32Array(5);
  #lastEnv: Environment | undefined;

  /** Takes over both pipes, and returns once the launcher is ready or has failed. */
  constructor(python: string, requests: Pipe, reports: Pipe) {
    const args = ["-I", "-S", packagePath("runner/shell/launcher.py")];
    const child = spawn(python, args, { stdio: [requests.reader, reports.writer, "ignore"] });
    this.#ended = new Promise((resolve) => child.on("error", resolve).on("exit", resolve));
    this.#requests = requests.writer;
    // Unlike the pipe's own reading end, this one blocks.
    this.#reports = openSync(reports.path, "r");
    for (const descriptor of [requests.reader, reports.reader, reports.writer]) closeSync(descriptor);
    this.#isIdle = readSync(this.#reports, this.#header) > 0;
  }

  /** Never again true once the launcher has failed. */
  get isIdle(): boolean {
    return this.#isIdle;
  }

  /** Resolves once the program has exited, or to nothing if it was not started. */
  async run(request: LaunchRequest): Promise<Exit | undefined> {
    if (!this.#send(request)) return undefined;
    this.#isIdle = false;
    const first = this.#receive(0, request, request.onStart);
    if (first.id === 0) return undefined;
    if (first.stage === STAGE.gone) return { status: first.status };

    let report = first;
    while (report.status === RUNNING) report = await this.#nextReport(request);
    const drain: Drain = {
      finished: this.#readToEnd(request),
      isOpen: () => !this.#isIdle && !this.#isStopped,
      poll() {},
      abandon: () => {
        if (this.#isIdle) return;
        this.#isAbandoned = true;
        this.#stop();
      },
    };
    return { status: report.status, remains: { id: first.id, drain } };
  }

  async close(): Promise<void> {
    this.#stop();
    await this.#ended;
  }

  #send({ path, args, cwd, env, stdinPath, stdout, stderr }: LaunchRequest): boolean {
    const fields = [cwd, path, stdinPath, stdout === stderr ? "1" : "2", `${args.length}`].concat(args);
    if (env !== this.#lastEnv) for (const name in env) if (env[name] !== undefined) fields.push(`${name}=${env[name]}`);
    if (fields.join("").includes("\0")) return false;
    const request = fields.join("\0");
    this.#lastEnv = env;
    try {
      writeFileSync(this.#requests, `${Buffer.byteLength(request)}\n${request}`);
      return true;
    } catch {
      this.#stop();
      return false;
    }
  }

  /** Resolves to what went wrong, unless the reading was given up. */
  async #readToEnd(request: LaunchRequest): Promise<unknown> {
    try {
      while (!this.#isIdle) await this.#nextReport(request);
      return undefined;
    } catch (error) {
      return this.#isAbandoned ? undefined : error;
    }
  }

  async #nextReport(request: LaunchRequest): Promise<Report> {
    const count = await new Promise<number>((resolve) =>
      read(this.#reports, this.#header, 0, this.#header.byteLength, null, (error, size) => resolve(error ? 0 : size)),
    );
    return this.#receive(count, request);
  }

  /** Reads the rest of a report, of which `count` bytes are in the header, and passes its output on. */
  #receive(count: number, { stdout, stderr }: LaunchRequest, onStart?: (id: number) => void): Report {
    try {
      const header = this.#fill(this.#header, count);
      const report = { id: header[0], status: header[1], stage: header[2] };
      if (report.id !== 0 && report.stage !== STAGE.gone) onStart?.(report.id);
      if (header[3] > 0) stdout.write(this.#fill(Buffer.allocUnsafe(header[3]), 0));
      if (header[4] > 0) stderr.write(this.#fill(Buffer.allocUnsafe(header[4]), 0));
      this.#isIdle = !this.#isStopped && (report.id === 0 || report.stage !== STAGE.open);
      return report;
    } catch (error) {
      this.#stop();
      // Or the launcher might wait for ever to write the rest.
      closeSync(this.#reports);
      throw error;
    }
  }

  #fill<View extends Int32Array | Buffer>(view: View, from: number): View {
    for (let at = from, count; at < view.byteLength; at += count) {
      count = readSync(this.#reports, view, at, view.byteLength - at, null);
      if (count === 0) throw new Error("the process that started it has died");
    }
    return view;
  }

  /** With its input closed, the launcher kills the program that it follows, and ends. */
  #stop(): void {
    if (!this.#isStopped) closeSync(this.#requests);
    this.#isStopped = true;
    this.#isIdle = false;
  }
}
