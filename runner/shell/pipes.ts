// Node's "pipes" to a child are sockets, on which opening /dev/stdout fails and a closed reader raises no SIGPIPE.
// Tests rely on both, so commands get real pipes: named ones, made in batches and used again.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import type { Output } from "../../support/tool.ts";

export interface Pipe {
  readonly path: string;
  readonly reader: number;
  readonly writer: number;
}

const BATCH = 8;

export class PipePool {
  readonly #folder: string;
  readonly #free: string[] = [];
  #made = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  open(): Pipe {
    if (this.#free.length === 0) {
      const paths = Array.from({ length: BATCH }, () => `${this.#folder}/pipe-${this.#made++}`);
      execFileSync("mkfifo", paths);
      this.#free.push(...paths);
    }
    const path = this.#free.pop() as string;
    const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { path, reader, writer: openSync(path, constants.O_WRONLY) };
  }

  /** Only for a pipe that no process has open any more. */
  recycle({ path }: Pipe): void {
    this.#free.push(path);
  }
}

/** Opening /dev/stdin on a named pipe waits for a writer, though the last may have come and gone. This frees it. */
export function wakeOpeners({ path }: Pipe): void {
  try {
    closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
  } catch {
    // The reader has gone too.
  }
}

export interface Drain {
  /** Resolves to the error that the sink threw, if it did. */
  readonly finished: Promise<unknown>;
  readonly isOpen: () => boolean;
  readonly abandon: () => void;
}

/** Copies a pipe into a sink until its last writer closes it. */
export function drain(pipe: Pipe, sink: Output): Drain {
  const socket = new Socket({ fd: pipe.reader, readable: true, writable: false });
  let failure: unknown;
  socket.on("error", (error) => (failure = error));
  socket.on("data", (chunk) => {
    try {
      sink.write(chunk);
    } catch (error) {
      socket.destroy(error as Error);
    }
  });
  return {
    finished: new Promise((resolve) => socket.on("close", () => resolve(failure))),
    isOpen: () => !socket.destroyed,
    abandon: () => socket.destroy(),
  };
}
