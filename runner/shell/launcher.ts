// Node starts a program by forking itself, which takes a tenth as long as a typical llc call. A suite with a Python
// config needs Python anyway, so there a small Python process starts programs, by the far cheaper posix_spawn.
//
// A request is its length on a line, then fields parted by NUL. A report is five integers, then output. A program that
// ends soon gets one report. Id 0 says that the launcher is idle: it has just started, or could not start the program.
import { type ChildProcess, spawn } from "node:child_process";
import { packagePath } from "../../support/package.ts";
import type { Environment, ExitStatus, Output } from "../../support/tool.ts";
import type { Drain } from "./pipes.ts";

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
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

const HEADER_BYTES = 20;
const RUNNING = 1000;
const STAGE = { open: 0, drained: 1, gone: 2 };

export class Launcher {
  #isIdle = false;
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;
  #chunks: Buffer[] = [];
  #size = 0;
  #needed = HEADER_BYTES;
  #onReport: (report: Report) => void = () => (this.#isIdle = true);
  #onFailure: (error: unknown) => void = () => {};

  constructor(python: string) {
    const args = ["-I", "-S", packagePath("runner/shell/launcher.py")];
    this.#child = spawn(python, args, { stdio: ["pipe", "pipe", "ignore"] });
    const onEnd = (): void => this.#stop(new Error("the process that started it has died"));
    this.#ended = new Promise((resolve) => this.#child.on("error", resolve).on("exit", resolve)).then(onEnd);
    this.#child.stdin?.on("error", onEnd);
    this.#child.stdout?.on("data", (chunk: Buffer) => this.#receive(chunk));
  }

  /** Never again true once the launcher has failed. */
  get isIdle(): boolean {
    return this.#isIdle;
  }

  /** Resolves once the program has exited, or to nothing if it was not started. */
  async run({ path, args, cwd, env, stdinPath, stdout, stderr, onStart }: LaunchRequest): Promise<Exit | undefined> {
    const fields = [cwd, path, stdinPath, stdout === stderr ? "1" : "2", String(args.length), ...args];
    for (const name in env) if (env[name] !== undefined) fields.push(`${name}=${env[name]}`);
    if (fields.some((field) => field.includes("\0"))) return undefined;
    const request = fields.join("\0");
    this.#isIdle = false;
    this.#child.stdin?.write(`${Buffer.byteLength(request)}\n${request}`);

    let finish: (failure?: unknown) => void;
    const finished = new Promise((resolve) => (finish = resolve));
    const drain: Drain = {
      finished,
      isOpen: () => !this.#isIdle,
      abandon: () => this.#isIdle || this.#stop(undefined),
    };
    let remains: Exit["remains"];
    return new Promise((resolve, reject) => {
      this.#onFailure = (error) => (finish(error), reject(error));
      this.#onReport = ({ id, status, stage, ...output }) => {
        this.#isIdle = id === 0 || stage !== STAGE.open;
        if (id === 0) return resolve(undefined);
        if (!remains && stage !== STAGE.gone) {
          remains = { id, drain };
          onStart(id);
        }
        if (output.stdout.length > 0) stdout.write(output.stdout);
        if (output.stderr.length > 0) stderr.write(output.stderr);
        if (status !== RUNNING) resolve({ status, remains });
        if (this.#isIdle) finish();
      };
    });
  }

  async close(): Promise<void> {
    this.#stop(new Error("the worker is ending"));
    await this.#ended;
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    while (this.#size >= this.#needed) {
      const bytes = this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks);
      const middle = HEADER_BYTES + bytes.readInt32LE(12);
      const end = middle + bytes.readInt32LE(16);
      const rest = end > bytes.length ? bytes : bytes.subarray(end);
      this.#chunks = rest.length > 0 ? [rest] : [];
      this.#size = rest.length;
      this.#needed = end > bytes.length ? end : HEADER_BYTES;
      if (end > bytes.length) return;
      try {
        this.#onReport({
          id: bytes.readInt32LE(0),
          status: bytes.readInt32LE(4),
          stage: bytes.readInt32LE(8),
          stdout: bytes.subarray(HEADER_BYTES, middle),
          stderr: bytes.subarray(middle, end),
        });
      } catch (error) {
        return this.#stop(error);
      }
    }
  }

  /** With its input closed, the launcher kills the program that it follows, and ends. */
  #stop(failure: unknown): void {
    this.#isIdle = false;
    this.#child.stdin?.destroy();
    this.#child.stdout?.destroy();
    this.#onFailure(failure);
  }
}
