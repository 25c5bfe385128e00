// Collects the paths that are saved. It watches folders, not files, since editors and linkers replace a file whole.
import { type Dirent, type FSWatcher, readdirSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../support/diagnostics.ts";
import { systemReason } from "../../support/files.ts";

/** A save, or a link, is over once nothing has changed for this long. */
const QUIET_MILLISECONDS = 150;

/** A folder may be gone again by the time that it is read. */
export function presentEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class Changes {
  readonly #matters: (path: string) => boolean;
  readonly #watchers = new Map<string, FSWatcher>();
  /** Folders that are gone, as while git changes branches. The folder above is watched for their return. */
  readonly #missing = new Set<string>();
  readonly #paths = new Set<string>();
  #events = 0;
  #failure: unknown;
  #wake = (): void => {};

  constructor(matters: (path: string) => boolean) {
    this.#matters = matters;
  }

  watch(folder: string): void {
    if (this.#watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (event, name) => this.#onEvent(folder, event, name ?? ""));
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#lose(folder)),
      );
      if (this.#missing.delete(folder)) for (const { name } of presentEntries(folder)) this.#note(join(folder, name));
    } catch (error) {
      if (error instanceof InputError) throw error;
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT" && code !== "ENOTDIR")
        throw new InputError(`cannot watch '${folder}': ${systemReason(error)}`);
      this.#missing.add(folder);
      this.watch(dirname(folder));
    }
  }

  #onEvent(folder: string, event: string, name: string): void {
    try {
      // A folder reports its own removal under its own name, and its watcher then hears nothing more.
      if (event === "rename" && name === basename(folder)) this.#lose(folder);
      for (const each of this.#missing) this.watch(each);
      this.#note(join(folder, name));
    } catch (error) {
      this.#failure ??= error;
      this.#wake();
    }
  }

  #lose(gone: string): void {
    for (const [folder, watcher] of this.#watchers) {
      if (folder !== gone && !folder.startsWith(`${gone}/`)) continue;
      watcher.close();
      this.#watchers.delete(folder);
      this.#missing.add(folder);
    }
  }

  #note(path: string): void {
    if (!this.#matters(path)) return;
    this.#paths.add(path);
    this.#events++;
    this.#wake();
  }

  /** Waits for a change. Empty once the signal has aborted. */
  async next(signal: AbortSignal): Promise<string[]> {
    const wake = (): void => this.#wake();
    signal.addEventListener("abort", wake);
    if (this.#paths.size === 0 && !this.#failure && !signal.aborted)
      await new Promise<void>((resolve) => (this.#wake = resolve));
    signal.removeEventListener("abort", wake);
    if (this.#failure) throw this.#failure;
    for (let seen = -1; seen !== this.#events && !signal.aborted; await sleep(QUIET_MILLISECONDS)) seen = this.#events;
    const paths = signal.aborted ? [] : [...this.#paths];
    this.#paths.clear();
    return paths;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
