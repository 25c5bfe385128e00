// Ends the programs that we started if we end first, even by SIGKILL.
import type { execa as Execa } from "execa";

/** Its input ends when we do, however we end. The last line names the process groups that were still running. */
const SCRIPT = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

export class Watchdog {
  readonly #groups = new Set<number>();
  readonly #input: NodeJS.WritableStream;
  readonly #ended: Promise<unknown>;

  constructor(execa: typeof Execa) {
    // In a group of its own, to outlast a signal that is sent to ours.
    const shell = execa("/bin/sh", ["-c", SCRIPT], {
      stdout: "ignore",
      stderr: "ignore",
      detached: true,
      reject: false,
    });
    this.#input = shell.stdin;
    this.#ended = shell;
  }

  watch(group: number): void {
    this.#groups.add(group);
    this.#tell();
  }

  forget(group: number): void {
    this.#groups.delete(group);
    this.#tell();
  }

  #tell(): void {
    this.#input.write(`${[...this.#groups].join(" ")}\n`);
  }

  async close(): Promise<void> {
    this.#input.end();
    await this.#ended;
  }
}
