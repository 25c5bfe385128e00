// Node's "pipes" to a child are sockets, on which opening /dev/stdout fails and a closed reader raises no SIGPIPE.
// Tests rely on both, so commands get real pipes: named ones, made in batches and used again.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "../../support/tool.ts";

export interface Pipe {
  readonly path: string;
  readonly reader: number;
  readonly writer: number;
}

const BATCH = 8;
const POLL_MILLISECONDS = 20;
const CHUNK_BYTES = 64 * 1024;
const CHUNK = Buffer.allocUnsafe(CHUNK_BYTES);

export const openReader = (path: string): number => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);

/** Nothing if the pipe has no reader. */
function openWriter(path: string): number | undefined {
  try {
    return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
}

/** How many bytes were moved, or nothing if that would have had to wait. */
function withoutWaiting(move: () => number): number | undefined {
  try {
    return move();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}

/** Nothing if a process that some test left behind still has either end. */
function openUnused(path: string): Pipe | undefined {
  if (wakeOpeners(path)) return undefined;
  const reader = openReader(path);
  if (withoutWaiting(() => readSync(reader, CHUNK)) === 0)
    return { path, reader, writer: openSync(path, constants.O_WRONLY) };
  closeSync(reader);
  return undefined;
}

export class PipePool {
  readonly #folder: string;
  readonly #free: string[] = [];
  #made = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  open(): Pipe {
    for (;;) {
      if (this.#free.length === 0) {
        const paths = Array.from({ length: BATCH }, () => `${this.#folder}/pipe-${this.#made++}`);
        execFileSync("mkfifo", paths);
        this.#free.push(...paths);
      }
      const pipe = openUnused(this.#free.pop() as string);
      if (pipe) return pipe;
    }
  }

  recycle({ path }: Pipe): void {
    this.#free.push(path);
  }
}

/**
 * Opening /dev/stdin on a named pipe waits for a writer, though the last may have come and gone. This frees it.
 * Says whether the pipe has a reader.
 */
export function wakeOpeners(path: string): boolean {
  const writer = openWriter(path);
  if (writer !== undefined) closeSync(writer);
  return writer !== undefined;
}

/** Writes into a pipe and closes its writing end. Resolves to false if the reader went, or `isWanted` ceased, first. */
export async function feed(pipe: Pipe, bytes: Uint8Array, isWanted: () => boolean): Promise<boolean> {
  const writer = openWriter(pipe.path) as number;
  closeSync(pipe.writer);
  try {
    for (let at = 0; at < bytes.length; ) {
      const count = withoutWaiting(() => writeSync(writer, bytes, at));
      if (count !== undefined) at += count;
      else if (isWanted()) await sleep(1);
      else return false;
    }
    return true;
  } catch {
    return false;
  } finally {
    closeSync(writer);
  }
}

export interface Drain {
  /** Resolves to the error that the sink threw, if it did. */
  readonly finished: Promise<unknown>;
  readonly isOpen: () => boolean;
  /** Reads what is waiting, and notices the end. */
  readonly poll: () => void;
  readonly abandon: () => void;
}

/** Copies from a pipe's reading end into a sink until its last writer closes it. */
export function drain(reader: number, sink: Output): Drain {
  const socket = new Socket({ fd: reader, readable: true, writable: false });
  let failure: unknown;
  function pass(chunk: Uint8Array): void {
    try {
      sink.write(chunk);
    } catch (error) {
      socket.destroy(error as Error);
    }
  }
  // On macOS no event announces the end of a named pipe, so events only spare the wait for the next look.
  function poll(): void {
    for (let reads = 0; reads < 16 && !socket.destroyed && socket.readableLength === 0; reads++) {
      const count = withoutWaiting(() => readSync(reader, CHUNK));
      if (count === undefined) return;
      if (count === 0) socket.destroy();
      else pass(Buffer.from(CHUNK.subarray(0, count)));
    }
  }
  const timer = setInterval(poll, POLL_MILLISECONDS);
  socket.on("error", (error) => (failure = error)).on("data", pass);
  return {
    finished: new Promise((resolve) => socket.on("close", () => (clearInterval(timer), resolve(failure)))),
    isOpen: () => !socket.destroyed,
    poll,
    abandon: () => socket.destroy(),
  };
}
