// The folder of cached imports. It is only ever a shortcut: whatever goes wrong in it, the import is done again.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir, platform } from "node:os";
import { basename, join } from "node:path";
import { crc32 } from "node:zlib";
import { VERSION } from "../../../support/package.ts";
import type { Environment } from "../../../support/tool.ts";
import { Archive, isIntact, pack } from "./archive.ts";
import { areCurrent, type Inputs } from "./inputs.ts";
import type { TdLocation } from "./locate.ts";

/** A hash of the code that makes the entries, so that two builds of one version never share them. */
declare const IMPORTER_HASH: string;

const SUFFIX = ".mirlit-cache";
const MAX_FOLDER_BYTES = 2 ** 30;

export interface Entry {
  readonly inputs: Inputs;
  readonly contents: Archive;
}

interface Label {
  readonly key: string;
  readonly inputs: Inputs;
}

function cacheFolder(env: Environment): string {
  if (env.MIRLIT_CACHE) return env.MIRLIT_CACHE;
  const inHome = platform() === "darwin" ? "Library/Caches" : ".cache";
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), inHome), "mirlit");
}

/** One file of the cache. A newer import of the same .td file takes its place. */
export class CacheSlot {
  readonly #env: Environment;
  readonly #key: string;
  readonly #name: string;

  constructor(env: Environment, { td, includeDirs }: TdLocation, part: "description" | "rules") {
    this.#env = env;
    this.#key = JSON.stringify([VERSION, IMPORTER_HASH, td, includeDirs]);
    this.#name = `${basename(td, ".td")}-${crc32(this.#key).toString(16)}-${part}${SUFFIX}`;
  }

  read(): Entry | undefined {
    try {
      const bytes = readFileSync(join(cacheFolder(this.#env), this.#name));
      if (!isIntact(bytes)) return undefined;
      const contents = new Archive(bytes);
      const { key, inputs } = contents.get("label") as Label;
      return key === this.#key && areCurrent(inputs) ? { inputs, contents } : undefined;
    } catch {
      return undefined;
    }
  }

  async write(inputs: Inputs, sections: Readonly<Record<string, unknown>>): Promise<Entry> {
    const bytes = pack(Object.entries({ label: { key: this.#key, inputs } satisfies Label, ...sections }));
    const { replaceFile } = await import("../../../support/replace-file.ts");
    try {
      const folder = cacheFolder(this.#env);
      mkdirSync(folder, { recursive: true });
      replaceFile(join(folder, this.#name), bytes);
      dropOldest(folder);
    } catch {
      // Read-only or full: the next run imports again.
    }
    return { inputs, contents: new Archive(bytes) };
  }
}

function dropOldest(folder: string): void {
  const files = readdirSync(folder)
    .filter((name) => name.includes(SUFFIX))
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let total = 0;
  for (const { path, stats } of files) {
    total += stats.size;
    if (total > MAX_FOLDER_BYTES) rmSync(path, { force: true });
  }
}
