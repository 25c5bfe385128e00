// Runs a program on a text, and collects what it prints. Nothing that it starts outlives it, or us.
import type { Readable } from "node:stream";
import type { ToolCall, ToolResult } from "../capture.ts";
import { InputError, LimitError } from "../diagnostics.ts";
import { systemReason } from "../files.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { killTrees } from "./process-tree.ts";
import { startProgram } from "./spawn.ts";
import { sendSignal } from "./system.ts";
import { endWithUs, startWatchdog } from "./watchdog.ts";

export interface ProgramCall extends ToolCall {
  /** Of stdout. `latin1` keeps each byte of a binary file. */
  readonly encoding?: BufferEncoding;
  /** Takes stdout as it comes, in place of the result. */
  readonly onOutput?: (chunk: Buffer) => void;
  readonly onStart?: (pid: number) => void;
}

async function textOf(stream: Readable, { encoding, onOutput }: Partial<ProgramCall> = {}): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_FILE_BYTES) throw new LimitError(`printed more than ${MAX_FILE_BYTES} bytes`);
    if (onOutput) onOutput(chunk);
    else chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString(encoding);
}

/** Rejects if `signal` aborts, and with a LimitError if the program prints too much. */
export async function runProgram(
  path: string,
  call: ProgramCall,
  signal: AbortSignal,
): Promise<Omit<ToolResult, "warnings">> {
  const { args, cwd, env, stdin } = call;
  startWatchdog();
  // In a group of its own, since it may be a script that starts the real program.
  const program = startProgram(path, args, { cwd, env, detached: true });
  const { pid } = program;
  if (pid === undefined) throw new InputError(`cannot run '${path}': ${await program.exited.catch(systemReason)}`);
  const streams = [program.stdout, program.stderr] as Readable[];
  const kill = (): void => {
    killTrees([pid]);
    for (const stream of streams) stream.destroy();
  };
  const ending = Promise.all([program.exited, textOf(streams[0], call), textOf(streams[1])]);
  endWithUs(pid, ending);
  call.onStart?.(pid);
  signal.addEventListener("abort", kill);
  // It need not read its input.
  program.stdin?.on("error", () => {}).end(stdin);
  try {
    const [status, stdout, stderr] = await ending;
    signal.throwIfAborted();
    return { status, stdout, stderr };
  } finally {
    signal.removeEventListener("abort", kill);
    sendSignal(-pid, "SIGKILL");
  }
}
