// Where output goes when it is not a file. Neither kind grows without bound.
import { CapturedOutput } from "../../support/capture.ts";
import { LIMITS } from "../limits.ts";
import { ShellError } from "./state.ts";

export const NO_BYTES: Buffer = Buffer.alloc(0);

/** Feeds the next command, so it drops nothing, and throws past its limit. */
export class PipeBuffer extends CapturedOutput {
  override write(data: string | Uint8Array): void {
    super.write(data);
    if (this.size > LIMITS.pipeBytes) {
      throw new ShellError(`a pipe to or from a built-in tool holds more than the limit of ${LIMITS.pipeBytes} bytes`);
    }
  }
}

const HALF = LIMITS.reportedOutputBytes / 2;

/** Feeds the report, so past its limit it keeps the start and the end. */
export class ReportBuffer extends CapturedOutput {
  #dropped = 0;

  override write(data: string | Uint8Array): void {
    super.write(data);
    if (this.size > 4 * HALF) this.#dropMiddle();
  }

  #dropMiddle(): void {
    const all = super.bytes();
    this.chunks = [all.subarray(0, HALF), all.subarray(-HALF)];
    this.#dropped += this.size - 2 * HALF;
    this.size = 2 * HALF;
  }

  override bytes(): Buffer {
    if (this.size > 2 * HALF) this.#dropMiddle();
    if (this.#dropped === 0) return super.bytes();
    const [start, end] = this.chunks;
    return Buffer.concat([start, Buffer.from(`\n[${this.#dropped} bytes of output left out]\n`), end]);
  }
}
