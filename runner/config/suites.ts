// Finds the suite that a folder belongs to, and the config that holds in each of its folders.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Release } from "../../passes/target/releases.ts";
import { pathFrom } from "../../support/files.ts";
import type { Config, Suite } from "../model.ts";
import { suiteHas } from "../release.ts";
import type { DiscoverySettings, RunnerContext } from "../settings.ts";
import { defaultConfig, withOverrides } from "./defaults.ts";
import { findNativeConfig } from "./find-native.ts";
import { applyNativeConfig, type NativeConfig, readNativeConfig } from "./native.ts";
import { foldersAdded, keepingTools } from "./programs.ts";
import type { PythonConfig, PythonWorker } from "./python.ts";

/** A folder's config, and how its tests are found. */
export type FolderConfig = PythonConfig;

export interface LoadedSuite {
  readonly suite: Suite;
  readonly root: FolderConfig;
  readonly native?: NativeConfig;
  /** Of a Python config's lit. */
  readonly release?: Release;
  /** By path from the root. */
  readonly folders: Map<string, FolderConfig>;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A folder with a helper's name, as LLVM's test/FileCheck and test/tools/not, holds the tests of that helper. */
export function keepingToolsUnderTest({ sourceRoot }: Suite, folder: string, config: Config): Config {
  return keepingTools([basename(sourceRoot), ...folder.split("/")], config);
}

export class Suites {
  readonly parallelismGroups = new Map<string, number>();
  python: PythonWorker | undefined;
  readonly #cx: RunnerContext;
  readonly #settings: DiscoverySettings;
  readonly #byFolder = new Map<string, LoadedSuite | undefined>();
  readonly #defaults = new Map<string, LoadedSuite>();

  constructor(cx: RunnerContext, settings: DiscoverySettings) {
    this.#cx = cx;
    this.#settings = settings;
  }

  #findPythonConfig(folder: string, kinds: readonly string[]): string | undefined {
    const stem = join(folder, this.#settings.configPrefix ?? "lit");
    return kinds.flatMap((kind) => [`${stem}${kind}.cfg.py`, `${stem}${kind}.cfg`]).find((path) => existsSync(path));
  }

  #finish(config: Config, native: NativeConfig | undefined): Config {
    if (native?.maxParallel) this.parallelismGroups.set(native.file, native.maxParallel);
    return withOverrides(native ? applyNativeConfig(config, native) : config, this.#cx, this.#settings);
  }

  async #readNative(folder: string): Promise<NativeConfig | undefined> {
    const file = findNativeConfig(folder);
    return file === undefined ? undefined : readNativeConfig(file, this.#settings.params ?? {});
  }

  #nativeSuite(folder: string, native?: NativeConfig): LoadedSuite {
    const { searchPath = [], targets: { buildDir } = {} } = this.#settings;
    // A site config would name the build's programs. Here there is none.
    const base = defaultConfig(this.#cx, {
      ...this.#settings,
      searchPath: buildDir ? [...searchPath, join(buildDir, "bin")] : searchPath,
    });
    const config = this.#finish(native?.suffixes ? { ...base, suffixes: [] } : base, native);
    const execRoot = pathFrom(folder, native?.execRoot ?? ".");
    const suite = { name: native?.name ?? basename(folder), sourceRoot: folder, execRoot, config };
    return { suite, root: { config, listing: "suffixes", standalone: false }, native, folders: new Map() };
  }

  async #pythonSuite(folder: string, file: string): Promise<LoadedSuite> {
    this.python ??= new (await import("./python.ts")).PythonWorker(this.#cx, this.#settings);
    const { releaseOfProgram, releaseOfTree } = await import("./lit-release.ts");
    const { llvmVersion, llvmSrc } = this.#settings.targets ?? {};
    const beside = await this.#readNative(folder);
    const ofTree = releaseOfTree(folder) ?? (llvmSrc ? releaseOfTree(llvmSrc) : undefined);
    const loaded = await this.python.call("load_suite", file, llvmVersion ?? beside?.llvmVersion ?? ofTree ?? null);
    const { name, sourceRoot, execRoot } = loaded;
    const native = beside ?? (await this.#readNative(sourceRoot));
    const release =
      llvmVersion ??
      native?.llvmVersion ??
      loaded.packageRelease ??
      releaseOfTree(sourceRoot) ??
      ofTree ??
      releaseOfProgram(foldersAdded(loaded.config.environment.PATH, this.#cx.env.PATH));
    const root = this.withSettings(loaded, { native, release });
    return { suite: { name, sourceRoot, execRoot, config: root.config }, root, native, release, folders: new Map() };
  }

  withSettings(loaded: PythonConfig, { native, release }: Pick<LoadedSuite, "native" | "release">): FolderConfig {
    const { config } = loaded;
    const substitutions = suiteHas(release, "substitutionTemplates")
      ? config.substitutions.map((each) => ({ ...each, captures: true }))
      : config.substitutions;
    return { ...loaded, config: this.#finish({ ...config, release, substitutions }, native) };
  }

  /** The suite whose config is in this very folder. */
  async rootedAt(folder: string): Promise<LoadedSuite | undefined> {
    if (!existsSync(folder)) return undefined;
    const real = realpathSync.native(folder);
    if (!this.#byFolder.has(real)) {
      const file = this.#findPythonConfig(real, [".site", ""]);
      const native = file ? undefined : await this.#readNative(real);
      this.#byFolder.set(real, file ? await this.#pythonSuite(real, file) : native && this.#nativeSuite(real, native));
    }
    return this.#byFolder.get(real);
  }

  /** Maps the source folder to this built suite, since the config in that folder cannot load without a site config. */
  claimSources(loaded: LoadedSuite): void {
    this.#byFolder.set(loaded.suite.sourceRoot, loaded);
  }

  /** The nearest suite at or above a folder, and the path from it to the folder. With none, the folder is a suite. */
  async containing(folder: string): Promise<{ loaded: LoadedSuite; path: string[] }> {
    const path: string[] = [];
    for (let current = folder; ; current = dirname(current)) {
      const loaded = await this.rootedAt(current);
      if (loaded) return { loaded, path };
      if (current === dirname(current)) break;
      path.unshift(basename(current));
    }
    const real = realpathSync.native(folder);
    const loaded = this.#defaults.get(real) ?? this.#nativeSuite(real);
    this.#defaults.set(real, loaded);
    return { loaded, path: [] };
  }

  async configOf(loaded: LoadedSuite, path: string): Promise<FolderConfig> {
    let config = loaded.folders.get(path);
    if (config) return config;
    config = path === "" ? loaded.root : await this.configOf(loaded, parentPath(path));
    const { pythonHandle } = config.config;
    if (this.python && pythonHandle !== undefined) {
      const file = this.#findPythonConfig(join(loaded.suite.sourceRoot, path), [".local"]);
      if (file) config = this.withSettings(await this.python.call("load_local", pythonHandle, file), loaded);
    }
    config = { ...config, config: keepingToolsUnderTest(loaded.suite, path, config.config) };
    loaded.folders.set(path, config);
    return config;
  }
}
