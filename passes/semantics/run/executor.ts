// Runs jobs in a child process. Those that are asked for together share one, and a job that kills it costs no other.
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runProgram } from "../../../support/process/run.ts";
import { signalOf } from "../../../support/process/spawn.ts";
import type { Environment } from "../../../support/tool.ts";
import { CODE, COMMANDS, DATA, heapFor, LOOP, OUTPUT, REGISTERS, ROOM, STATE, SYMBOLS } from "./address-space.ts";
import { executable, type Segment } from "./elf.ts";
import { NotRunError } from "./hooks.ts";
import { type Job, startAt, writeJob } from "./job.ts";
import { JUNK } from "./junk.ts";
import { MAX_OBJECT_BYTES, RUN_SECONDS } from "./limits.ts";
import type { Loop } from "./loop.ts";
import { Script } from "./script.ts";
import { viewOf, writeUnsigned } from "./words.ts";

export const HANG = "a hang";

export interface JobOutput {
  readonly output: Buffer;
  /** A signal's name, `HANG`, or an exit status in words. */
  readonly death?: string;
}

export interface Platform {
  /** The emulator and its arguments. Empty to run natively. */
  readonly command: readonly string[];
  readonly env: Environment;
  readonly signal: AbortSignal;
}

interface Waiting {
  readonly job: Job;
  readonly resolve: (output: JobOutput) => void;
  readonly reject: (error: unknown) => void;
}

/** A job's first command, and its part of the output. */
interface Extent {
  readonly command: number;
  readonly from: number;
  readonly to: number;
}

/** A shell that wraps the emulator reports a signal so. */
const SHELL_SIGNALS = 128;

async function runFile(
  path: string,
  cwd: string,
  { command, env, signal }: Platform,
): Promise<JobOutput & { stderr: string }> {
  const [program, ...args] = [...command, path];
  const [chunks, timeout] = [[] as Buffer[], new AbortController()];
  // If we were busy, output may be waiting.
  const timer = setTimeout(() => {
    const seen = chunks.length;
    setImmediate(() => chunks.length === seen && timeout.abort());
  }, 1000 * RUN_SECONDS);
  const onOutput = (chunk: Buffer): void => void (chunks.push(chunk), timer.refresh());
  try {
    const call = { args, cwd, env, stdin: "", onOutput };
    const { status, stderr } = await runProgram(program, call, AbortSignal.any([signal, timeout.signal]));
    const death = signalOf(status > SHELL_SIGNALS ? SHELL_SIGNALS - status : status) ?? `exit status ${status}`;
    return { output: Buffer.concat(chunks), death, stderr };
  } catch (error) {
    if (signal.aborted || !timeout.signal.aborted) throw error;
    return { output: Buffer.concat(chunks), death: HANG, stderr: "" };
  } finally {
    clearTimeout(timer);
  }
}

function writePieces(path: string, flags: string, pieces: readonly (readonly [number, Uint8Array])[]): void {
  const file = openSync(path, flags, 0o700);
  try {
    for (const [offset, bytes] of pieces) writeSync(file, bytes, 0, bytes.length, offset);
  } finally {
    closeSync(file);
  }
}

export class Executor {
  readonly #loop: Loop;
  readonly #code: Buffer;
  readonly #platform: Platform;
  #waiting: Waiting[] = [];
  #isBusy = false;

  constructor(loop: Loop, code: Buffer, platform: Platform) {
    this.#loop = loop;
    this.#code = code;
    this.#platform = platform;
  }

  /** Rejects with `NotRunError` if the loop itself does not work. */
  run(job: Job): Promise<JobOutput> {
    if (!this.#isBusy) setImmediate(() => void this.#drain());
    this.#isBusy = true;
    return new Promise((resolve, reject) => this.#waiting.push({ job, resolve, reject }));
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const batch: Waiting[] = [];
      try {
        const script = new Script(this.#loop.kind, this.#loop.routines);
        const extents = this.#write(script, batch);
        for (const [at, output] of (await this.#runAll(script, extents)).entries()) batch[at].resolve(output);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
      await new Promise(setImmediate);
    }
    this.#isBusy = false;
  }

  /** Junk must come back from a pause as it went in, or no verdict would mean anything. */
  #writeControl(script: Script): void {
    const { map, control, kind } = this.#loop;
    script.command("copy", STATE + REGISTERS, DATA, map.bytes);
    startAt(script, control, 0, kind.wordBytes)();
    script.command("resume");
    script.print(STATE + REGISTERS, map.bytes);
  }

  #checkControl({ output, death, stderr }: JobOutput & { stderr: string }): void {
    const { slots, bytes } = this.#loop.map;
    if (output.length < bytes && death === "SIGILL") throw new NotRunError(LACKS_INSTRUCTION);
    const said = stderr.trim().split("\n")[0];
    if (output.length < bytes)
      throw new NotRunError(`the loop does not run: it ends with ${death}${said && `: ${said}`}`);
    const part = (buffer: Buffer, offset: number, size: number): Buffer =>
      buffer.subarray(offset - REGISTERS, offset - REGISTERS + size);
    const lost = slots.find(
      ({ name, offset, bytes }) => name && !part(output, offset, bytes).equals(part(JUNK, offset, bytes)),
    );
    if (lost) throw new NotRunError(`the loop does not preserve ${lost.name}`);
  }

  #segments(script: Script): Segment[] {
    const { bytes, map, kind } = this.#loop;
    const { arena, stack } = heapFor(kind.wordBytes);

    return [
      { address: LOOP, access: "run", parts: [bytes] },
      { address: SYMBOLS, access: "write", size: MAX_OBJECT_BYTES },
      { address: CODE, access: "run", parts: [this.#code] },
      { address: STATE, access: "write", parts: [Buffer.alloc(REGISTERS + map.bytes)] },

      { address: DATA, access: "read", parts: [JUNK, script.data.bytes] },
      { address: OUTPUT, access: "write", size: script.outputBytes + 1 },
      { address: COMMANDS, access: "read", parts: [script.commands.bytes] },
      ...(kind.wordBytes === 8 ? [] : [arena, stack]).map(
        ({ start, size }): Segment => ({ address: start, access: "write", size }),
      ),
    ];
  }

  /** Moves waiting jobs to `batch`, for as long as another is likely to fit. */
  #write(script: Script, batch: Waiting[]): Extent[] {
    const extents: Extent[] = [];
    this.#writeControl(script);
    while (this.#waiting.length > 0 && script.size < ROOM / 4) {
      const [command, from] = [script.here, script.printed];
      batch.push(this.#waiting.shift()!);
      writeJob(script, batch.at(-1)!.job);
      extents.push({ command, from, to: script.printed });
    }
    script.command("exit");
    if (script.size > ROOM) throw new NotRunError(`its inputs and results take more than ${ROOM} bytes`);
    return extents;
  }

  async #runAll(script: Script, extents: readonly Extent[]): Promise<JobOutput[]> {
    const { kind, start } = this.#loop;
    const segments = this.#segments(script);
    const { pieces, offsets } = executable(kind, start, segments);

    const folder = mkdtempSync(join(tmpdir(), "mirlit-run-"));
    const [path, outputs] = [join(folder, "program"), [] as JobOutput[]];
    try {
      writePieces(path, "w", pieces);
      while (outputs.length < extents.length) {
        const first = outputs.length === 0 ? { command: COMMANDS, from: 0 } : extents[outputs.length];
        const cursor = Buffer.alloc(kind.wordBytes);
        writeUnsigned(viewOf(cursor), 0, kind.wordBytes, kind.isLittle, BigInt(first.command));
        writePieces(path, "r+", [[offsets[segments.findIndex(({ address }) => address === STATE)], cursor]]);
        const run = await runFile(path, folder, this.#platform);
        if (outputs.length === 0) this.#checkControl(run);
        for (const { from, to } of extents.slice(outputs.length)) {
          const output = run.output.subarray(from - first.from, to - first.from);
          outputs.push(output.length < to - from ? { output, death: run.death } : { output });
          if (output.length < to - from) break;
        }
      }
      return outputs;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

export const LACKS_INSTRUCTION = "it has an instruction that the processor lacks, or one that traps (SIGILL)";
