import { appendFileSync, readSync, writeSync } from "node:fs";
import { type Finding, toWarning } from "../runner/warnings.ts";
import type { Diagnostic } from "../support/diagnostics.ts";
import { systemReason } from "../support/files.ts";
import { MAX_FILE_BYTES } from "../support/limits.ts";
import { FINDINGS_VARIABLE, type Output, type ToolContext } from "../support/tool.ts";

/** A reader such as `head` has seen enough. A shell gives this status to a program that SIGPIPE ends. */
function endOnFailedWrite(error: NodeJS.ErrnoException): void {
  if (error.code === "EPIPE") process.exit(141);
  writeNow(2, Buffer.from(`mirlit: error: cannot write the output: ${error.message}\n`));
  process.exit(1);
}

/**
 * Node sets a standard stream up on first use, which takes a fifth as long as its own start, so that is put off.
 * Until then a write waits for the reader, so that a long output does not pile up in memory.
 */
function standardOutput(name: "stdout" | "stderr", descriptor: number): Output & { stream(): NodeJS.WriteStream } {
  let stream: NodeJS.WriteStream | undefined;
  const open = (): NodeJS.WriteStream => (stream ??= process[name].on("error", endOnFailedWrite));
  return {
    stream: open,
    write(data) {
      if (stream) return void stream.write(data);
      const bytes = typeof data === "string" ? Buffer.from(data) : data;
      const written = writeNow(descriptor, bytes);
      if (written < bytes.length) open().write(bytes.subarray(written));
    },
    get isTerminal() {
      return process[name].isTTY;
    },
  };
}

/** How much was written. The stream gets the rest, and so meets any error again and reports it. */
function writeNow(descriptor: number, bytes: Uint8Array): number {
  try {
    return writeSync(descriptor, bytes);
  } catch {
    return 0;
  }
}

function refuseInput(message: string): never {
  writeSync(2, `mirlit: error: ${message}\n`);
  process.exit(2);
}

/** Likewise, the stream is needed only if the descriptor does not block. */
async function readStdin(): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  const keep = (chunk: Uint8Array): void => {
    chunks.push(chunk);
    total += chunk.length;
    if (total > MAX_FILE_BYTES) refuseInput(`standard input is larger than the limit of ${MAX_FILE_BYTES} bytes`);
  };
  const buffer = Buffer.allocUnsafe(64 * 1024);
  try {
    for (let size; (size = readSync(0, buffer)) > 0; ) keep(Buffer.from(buffer.subarray(0, size)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EAGAIN") refuseInput(`cannot read the standard input: ${systemReason(error)}`);
    for await (const chunk of process.stdin) keep(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

export const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function trapInterrupts(): AbortSignal {
  const controller = new AbortController();
  for (const name of INTERRUPTS) process.once(name, () => controller.abort(name));
  return controller.signal;
}

/** Started by a test, a tool must keep what it finds out of the test's pipeline. Says whether it was. */
function sendToRunner(finding: Finding): boolean {
  const channel = process.env[FINDINGS_VARIABLE];
  if (channel) appendFileSync(channel, `${JSON.stringify(finding)}\n`);
  return Boolean(channel);
}

function warn(diagnostic: Diagnostic): void {
  const warning = toWarning(diagnostic, process.cwd());
  if (!sendToRunner({ warning })) process.stderr.write(warning.text);
}

export function processContext(args: readonly string[]): ToolContext {
  const stdout = standardOutput("stdout", 1);
  const stderr = standardOutput("stderr", 2);
  return {
    args,
    cwd: process.cwd(),
    env: process.env,
    readStdin,
    stdout,
    stderr,
    warn,
    attach: (kind, data) => void sendToRunner({ attachment: { kind, data } }),
    host: {
      get stdin() {
        return process.stdin;
      },
      get stdout() {
        return stdout.stream();
      },
      get stderr() {
        return stderr.stream();
      },
      trapInterrupts() {
        // A write that waits would keep the signal from being heard.
        for (const output of [stdout, stderr]) output.stream();
        return trapInterrupts();
      },
    },
  };
}
