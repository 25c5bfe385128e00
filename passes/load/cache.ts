// The folder of cached imports. It is only ever a shortcut: whatever goes wrong in it, the import is done again.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { devNull, homedir, platform } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { crc32 } from "node:zlib";
import { makeFolder, pathFrom } from "../../support/files.ts";
import { packagePath, VERSION } from "../../support/package.ts";
import type { Environment } from "../../support/tool.ts";
import { Archive } from "./archive.ts";
import { readEntry, type StoredEntry, writeEntry } from "./entry.ts";
import { areCurrent, type Inputs } from "./inputs.ts";
import { MAX_CACHE_BYTES } from "./limits.ts";
import type { TdLocation } from "./locate.ts";
import { compress, Pages } from "./pages.ts";

/** A hash of the code that makes the entries, so that two builds of one version never share them. */
declare const IMPORTER_HASH: string;

const SUFFIX = ".mirlit-cache";

/** Imports of the built-in targets, which scripts/prebuild.js makes. */
const SHIPPED = "prebuilt";

export interface Entry {
  readonly inputs: Inputs;
  readonly contents: Archive;
}

export interface Import {
  readonly inputs: Inputs;
  /** A packed archive. */
  readonly contents: Buffer;
}

/** A relative MIRLIT_CACHE starts at the tool's folder, which in a test is not that of the process. */
export function withAbsoluteCache(env: Environment, cwd: string): Environment {
  const { MIRLIT_CACHE } = env;
  return !MIRLIT_CACHE || isAbsolute(MIRLIT_CACHE) ? env : { ...env, MIRLIT_CACHE: pathFrom(cwd, MIRLIT_CACHE) };
}

function cacheFolder(env: Environment): string {
  if (env.MIRLIT_CACHE) return env.MIRLIT_CACHE;
  // The XDG specification calls a relative path invalid.
  const base = [env.XDG_CACHE_HOME, env.LOCALAPPDATA].find((path) => path && isAbsolute(path));
  const inHome = platform() === "darwin" ? "Library/Caches" : ".cache";
  return join(base ?? join(homeFolder(), inHome), "mirlit");
}

function homeFolder(): string {
  try {
    return homedir();
  } catch {
    // A container's user may have none. Under a device, nothing is ever read or written.
    return devNull;
  }
}

const stampsOf = ({ files }: Inputs): string => files.map(({ stamp }) => stamp).join();

/** One file of the cache. A newer import of the same .td file takes its place. */
export class CacheSlot {
  readonly #key: string;
  readonly #path: string;
  readonly #shipped: string;

  constructor(
    env: Environment,
    { td, includeDirs, intrinsicsTd }: TdLocation,
    part: "description" | "rules" | "intrinsics",
  ) {
    this.#key = [VERSION, IMPORTER_HASH, td, intrinsicsTd, ...includeDirs].join("\n");
    const name = `${basename(td, ".td")}-${part}`;
    this.#path = join(cacheFolder(env), `${name}-${crc32(this.#key).toString(16)}${SUFFIX}`);
    this.#shipped = packagePath(`${SHIPPED}/${name}${SUFFIX}`);
  }

  /** The cached entry if its files are unchanged and `accepts` takes them, else the result of `make`, which is stored. */
  async load(make: () => Promise<Import>, accepts: (inputs: Inputs) => boolean = () => true): Promise<Entry> {
    const read = async (path: string): Promise<Entry | undefined> => {
      const stored = this.#read(path);
      if (!stored) return undefined;
      const stamps = stampsOf(stored.inputs);
      if (!areCurrent(stored.inputs) || !accepts(stored.inputs)) return undefined;
      // The files were touched or copied. With their new stamps, the next run need not read them.
      if (stampsOf(stored.inputs) !== stamps) await this.#write(stored);
      return { inputs: stored.inputs, contents: new Archive(new Pages(stored.pages)) };
    };
    const store = async (): Promise<Entry> => {
      const { inputs, contents } = await make();
      await this.#write({ key: this.#key, inputs, pages: compress(contents) });
      return { inputs, contents: new Archive(contents) };
    };

    const cached = (await read(this.#path)) ?? (await read(this.#shipped));
    if (cached) return cached;
    const { inTurn } = await import("./turns.ts");
    return inTurn(`${this.#path}.lock`, async () => (await read(this.#path)) ?? store());
  }

  #read(path: string): StoredEntry | undefined {
    try {
      const stored = readEntry(readFileSync(path));
      return stored?.key === this.#key ? stored : undefined;
    } catch {
      return undefined;
    }
  }

  async #write(stored: StoredEntry): Promise<void> {
    const { replaceFile } = await import("../../support/replace-file.ts");
    try {
      const folder = dirname(this.#path);
      makeFolder(folder);
      replaceFile(this.#path, writeEntry(stored));
      dropOldest(folder);
    } catch {
      // Read-only or full: the next run imports again.
    }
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
    if (total > MAX_CACHE_BYTES) rmSync(path, { force: true });
  }
}
