// Node's "pipes" to a child are sockets, on which opening /dev/stdout fails and a closed reader raises no SIGPIPE.
// Tests rely on both, so commands get real pipes: named ones, made in batches and used again.
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "../tool.ts";
import { runProgramSync } from "./spawn.ts";

export interface Pipe {
  readonly path: string;
  readonly reader: number;
  readonly writer: number;
}

export const isPipe = (end: unknown): end is Pipe => typeof end === "object" && end !== null && "reader" in end;

const BATCH = 8;
const POLL_MILLISECONDS = 20;
const CHUNK = Buffer.allocUnsafe(64 * 1024);

export const openReader = (path: string): number => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);

/** Undefined if the pipe has no reader. */
function openWriter(path: string): number | undefined {
  try {
    return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
}

/** How many bytes were moved, or undefined if that would have had to wait. */
function withoutWaiting(move: () => number): number | undefined {
  try {
    return move();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}

/** Undefined if a process that some test left behind still has either end. */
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
  readonly #inUse: string[] = [];
  #made = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  open(): Pipe {
    for (;;) {
      if (this.#free.length === 0) {
        const paths = Array.from({ length: BATCH }, () => `${this.#folder}/pipe-${this.#made++}`);
        if (runProgramSync("mkfifo", paths, {}) !== 0) throw new Error(`cannot make a pipe in '${this.#folder}'`);
        this.#free.push(...paths);
      }
      const pipe = openUnused(this.#free.pop() as string);
      if (!pipe) continue;
      this.#inUse.push(pipe.path);
      return pipe;
    }
  }

  /** Call when a pipeline has ended. */
  recycle(): void {
    this.#free.push(...this.#inUse.splice(0));
  }
}

/**
 * Opening /dev/stdin on a named pipe waits for a writer, though the last may have come and gone. This ends the wait.
 * Says whether the pipe has a reader.
 */
export function wakeOpeners(path: string): boolean {
  const writer = openWriter(path);
  if (writer !== undefined) closeSync(writer);
  return writer !== undefined;
}

/** Writes into a pipe and closes its writing end. Resolves to false if it gave up: no reader, or `isWanted` is false. */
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
  readonly sink: Output;
  /** Resolves to the error that the sink threw, if it did. */
  readonly finished: Promise<unknown>;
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
  // On macOS no event announces the end of a named pipe, so it is polled too.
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
    sink,
    poll,
    abandon: () => socket.destroy(),
  };
}
