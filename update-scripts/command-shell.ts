// A shell that stays alive to start one program after another.
// Node forks its whole heap for each start, which takes a third as long as llc does on a small test.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Readable } from "node:stream";
import { quote } from "../runner/shell/quote.ts";
import { sendSignal } from "../runner/system.ts";
import type { Environment, ExitStatus } from "../support/tool.ts";
import { LIMITS } from "./limits.ts";

export interface ShellCommand {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly stdinPath: string;
}

export interface ShellResult {
  readonly status: ExitStatus;
  readonly stdout: string;
  readonly stderr: string;
}

/** A shell adds this to the number of the signal that ended a program. */
const SIGNALLED = 128;
/** Room for the mark and a status. */
const TAIL_LENGTH = 64;

export class CommandShell {
  readonly #child: ChildProcessWithoutNullStreams;
  /** Follows each command's output, with its status. */
  readonly #mark = randomUUID();
  readonly #ending = new RegExp(`${this.#mark} (\\d+)\n$`);

  constructor(env: Environment) {
    // In a group of its own, so that `end` reaches whatever a program has started.
    this.#child = spawn("/bin/sh", ["-s"], { env, detached: true });
    // Either failure also closes the outputs, where `run` sees it.
    this.#child.on("error", () => {}).stdin.on("error", () => {});
  }

  #read(stream: Readable): Promise<{ text: string; code: number }> {
    return new Promise((resolve, reject) => {
      let [text, tail] = ["", ""];
      const onClose = (): void => reject(new Error("was ended from outside"));
      const onData = (chunk: string): void => {
        text += chunk;
        tail = (tail + chunk.slice(-TAIL_LENGTH)).slice(-TAIL_LENGTH);
        const ending = this.#ending.exec(tail);
        const isTooLong = text.length > LIMITS.llcOutputCharacters;
        if (!ending && !isTooLong) return;
        stream.off("data", onData).off("close", onClose);
        if (ending) resolve({ text: text.slice(0, -ending[0].length), code: Number(ending[1]) });
        else reject(new Error(`printed more than ${LIMITS.llcOutputCharacters} characters`));
      };
      if (stream.closed) onClose();
      stream.setEncoding("utf8").on("data", onData).on("close", onClose);
    });
  }

  /** An error's message completes "the program …". After one, the shell must be ended. */
  async run({ program, args, cwd, stdinPath }: ShellCommand): Promise<ShellResult> {
    const { stdin, stdout, stderr } = this.#child;
    const command = `cd ${quote(cwd)} && ${[program, ...args].map(quote).join(" ")} < ${quote(stdinPath)}`;
    stdin.write(`${command}; echo ${this.#mark} $?; echo ${this.#mark} 0 >&2\n`);
    const [{ text, code }, errors] = await Promise.all([this.#read(stdout), this.#read(stderr)]);
    return { status: code > SIGNALLED ? SIGNALLED - code : code, stdout: text, stderr: errors.text };
  }

  end(): void {
    const { pid, stdin, stdout, stderr } = this.#child;
    if (pid) sendSignal(-pid, "SIGKILL");
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
  }
}
