// Where output goes when it is not a file. Neither kind grows without bound.
import type { Output } from "../../support/tool.ts";
import { LIMITS } from "../limits.ts";
import { ShellError } from "./state.ts";

export interface Sink extends Output {
  bytes(): Buffer;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);

function toBytes(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? Buffer.from(data) : data;
}

/** Feeds the next command, so it loses nothing and refuses a flood. */
export class PipeBuffer implements Sink {
  readonly isTerminal = false;
  readonly #chunks: Uint8Array[] = [];
  #size = 0;

  write(data: string | Uint8Array): void {
    const chunk = toBytes(data);
    this.#size += chunk.length;
    if (this.#size > LIMITS.pipeBytes) {
      throw new ShellError(`a pipe to or from a built-in tool holds more than the limit of ${LIMITS.pipeBytes} bytes`);
    }
    this.#chunks.push(chunk);
  }

  bytes(): Buffer {
    const first = this.#chunks[0];
    return this.#chunks.length === 1 && Buffer.isBuffer(first) ? first : Buffer.concat(this.#chunks);
  }
}

const HALF = LIMITS.reportedOutputBytes / 2;

/** Feeds the report, so of a flood it keeps the start and the end. */
export class ReportBuffer implements Sink {
  readonly isTerminal = false;
  #chunks: Uint8Array[] = [];
  #size = 0;
  #dropped = 0;

  write(data: string | Uint8Array): void {
    const chunk = toBytes(data);
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size > 4 * HALF) this.#dropMiddle();
  }

  #dropMiddle(): void {
    const all = Buffer.concat(this.#chunks);
    this.#chunks = [all.subarray(0, HALF), all.subarray(-HALF)];
    this.#dropped += this.#size - 2 * HALF;
    this.#size = 2 * HALF;
  }

  bytes(): Buffer {
    if (this.#size === 0) return NO_BYTES;
    if (this.#size > 2 * HALF) this.#dropMiddle();
    if (this.#dropped === 0) return Buffer.concat(this.#chunks);
    const [start, end] = this.#chunks;
    return Buffer.concat([start, Buffer.from(`\n[${this.#dropped} bytes of output left out]\n`), end]);
  }
}
