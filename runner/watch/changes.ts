// Collects the paths that are saved. It watches folders, not files, since editors and linkers replace a file whole.
import { type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../support/diagnostics.ts";
import { systemReason } from "../../support/files.ts";

/** A save, or a link, is over once nothing has changed for this long. */
const QUIET_MILLISECONDS = 150;

export class Changes {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #paths = new Set<string>();
  #events = 0;
  #wake = (): void => {};

  watch(folder: string): void {
    if (this.#watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (_, name) => {
        this.#paths.add(join(folder, name ?? ""));
        this.#events++;
        this.#wake();
      });
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#watchers.delete(folder)),
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return;
      throw new InputError(`cannot watch '${folder}': ${systemReason(error)}`);
    }
  }

  /** Waits for a change. Empty once the signal has aborted. */
  async next(signal: AbortSignal): Promise<string[]> {
    const wake = (): void => this.#wake();
    signal.addEventListener("abort", wake);
    if (this.#paths.size === 0 && !signal.aborted) await new Promise<void>((resolve) => (this.#wake = resolve));
    signal.removeEventListener("abort", wake);
    for (let seen = -1; seen !== this.#events && !signal.aborted; await sleep(QUIET_MILLISECONDS)) seen = this.#events;
    const paths = signal.aborted ? [] : [...this.#paths];
    this.#paths.clear();
    return paths;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
