// The folder of cached imports. Whatever goes wrong in it, the import is done again.

import { basename, dirname, isAbsolute } from "node:path";
import { crc32 } from "node:zlib";
import { CACHE_SUFFIX, cachePath, readCacheFile, writeCacheFile } from "../../support/cache-file.ts";
import { makeFolder, pathFrom } from "../../support/files.ts";
import { packagePath, VERSION } from "../../support/package.ts";
import { withLock } from "../../support/process/lock.ts";
import type { Environment } from "../../support/tool.ts";
import { Archive, pack } from "./archive.ts";
import { areCurrent, type Inputs } from "./inputs.ts";
import { MAX_IMPORT_WAIT_SECONDS } from "./limits.ts";
import type { TdLocation } from "./locate.ts";
import { compress, Pages } from "./pages.ts";

/** A hash of the code that makes the entries, so that two builds of one version never share them. */
declare const IMPORTER_HASH: string;

/** Seeds the checksum, so that a file in another format is never parsed. */
const FORMAT = crc32(IMPORTER_HASH);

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

const stampsOf = ({ files }: Inputs): string => files.map(({ stamp }) => stamp).join();

/** One file of the cache. A newer import of the same .td file takes its place. */
export class CacheSlot {
  /** The code that makes the entry, and where it looks for files. */
  readonly #key: string;
  readonly #path: string;
  readonly #shipped: string;

  constructor(
    env: Environment,
    { td, includeDirs, intrinsicsTd, release, typesHaveKinds, tblgen }: TdLocation,
    part: "description" | "rules" | "intrinsics" | "provenance" | "amendment",
  ) {
    const judge = part === "rules" ? tblgen : undefined;
    const place = [VERSION, IMPORTER_HASH, release, typesHaveKinds, judge?.path, td, intrinsicsTd, ...includeDirs].join(
      "\n",
    );
    this.#key = judge ? `${place}\n${judge.stamp}` : place;
    const name = `${basename(td, ".td")}-${part}`;
    this.#path = cachePath(env, name, place);
    this.#shipped = packagePath(`${SHIPPED}/${name}${CACHE_SUFFIX}`);
  }

  /** The cached entry if its files are unchanged and `accepts` takes them, else the result of `make`, which is stored. */
  async load(make: () => Promise<Import>, accepts: (inputs: Inputs) => boolean = () => true): Promise<Entry> {
    const store = async (): Promise<Entry> => this.store(await make());
    const cached = this.current(accepts);
    if (cached) return cached;
    try {
      makeFolder(dirname(this.#path));
    } catch {
      return store();
    }
    // Of many runs, one imports while the others wait for it.
    const lease = { seconds: MAX_IMPORT_WAIT_SECONDS };
    return withLock(`${this.#path}.lock`, lease, async () => this.#read(this.#path, accepts) ?? store());
  }

  current(accepts: (inputs: Inputs) => boolean = () => true): Entry | undefined {
    return this.#read(this.#path, accepts) ?? this.#read(this.#shipped, accepts);
  }

  /** What was stored last, whether or not its files have changed since. */
  last(): Entry | undefined {
    const file = this.#open(this.#path);
    return file && { inputs: file.get("inputs") as Inputs, contents: new Archive(new Pages(file.bytesOf("pages"))) };
  }

  store({ inputs, contents }: Import): Entry {
    this.#write(inputs, compress(contents));
    return { inputs, contents: new Archive(contents) };
  }

  #open(path: string): Archive | undefined {
    const bytes = readCacheFile(path, FORMAT);
    const file = bytes && new Archive(bytes);
    return file?.get("key") === this.#key ? file : undefined;
  }

  #read(path: string, accepts: (inputs: Inputs) => boolean): Entry | undefined {
    const file = this.#open(path);
    if (!file) return undefined;
    const inputs = file.get("inputs") as Inputs;
    const stamps = stampsOf(inputs);
    if (!areCurrent(inputs) || !accepts(inputs)) return undefined;
    const pages = file.bytesOf("pages");
    // The files were touched or copied. With their new stamps, the next run need not read them.
    if (stampsOf(inputs) !== stamps) this.#write(inputs, pages);
    return { inputs, contents: new Archive(new Pages(pages)) };
  }

  #write(inputs: Inputs, pages: Buffer): void {
    writeCacheFile(this.#path, pack(Object.entries({ key: this.#key, inputs, pages })), FORMAT);
  }
}
