// From the paths on the command line to files, each with the config of its suite.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { defaultConfig, withOverrides } from "../runner/config/defaults.ts";
import { Suites } from "../runner/config/suites.ts";
import { entriesOf, makeTest, NEVER_SEARCHED, placeOfInput } from "../runner/discovery.ts";
import type { Config } from "../runner/model.ts";
import type { TestPaths } from "../runner/script/paths.ts";
import type { DiscoverySettings, RunnerContext } from "../runner/settings.ts";
import { InputError } from "../support/diagnostics.ts";
import { pathFrom } from "../support/files.ts";

export interface Candidate {
  /** As messages name it. */
  readonly name: string;
  readonly test: TestPaths;
  readonly config: Config;
  /** The user named the file itself, not only a folder above it. */
  readonly isNamed: boolean;
}

/** A relative name, unless a symbolic link would take its `..` somewhere else. */
export function nameFrom(cwd: string, path: string): string {
  const name = relative(cwd, path) || ".";
  return pathFrom(cwd, name) === path ? name : path;
}

type Locate = (path: string) => Promise<Pick<Candidate, "test" | "config">>;

function inSuites(suites: Suites): Locate {
  return async (path) => {
    const { loaded, path: folders } = await suites.containing(dirname(path));
    const { config } = await suites.configOf(loaded, folders.join("/"));
    const test = makeTest(loaded.suite, [...folders, basename(path)].join("/"), config);
    return { test: { ...test, sourcePath: path }, config };
  };
}

/** `readsConfigs` is false for `--llc-binary`: LLVM's own lit.cfg.py does not load outside a build folder. */
export async function findCandidates(
  paths: readonly string[],
  cx: RunnerContext,
  settings: DiscoverySettings,
  readsConfigs: boolean,
): Promise<Candidate[]> {
  const suites = new Suites(cx, settings);
  const bare = withOverrides(defaultConfig(cx, settings), cx, settings);
  const inNoSuite: Locate = async (path) => ({ test: { sourcePath: path, execPath: path }, config: bare });
  const locate = readsConfigs ? inSuites(suites) : inNoSuite;
  const byRealPath = new Map<string, Candidate>();
  const searched = new Set<string>();

  /** As for the runner, a path in a build folder stands for its source, which is in the same suite. */
  async function amongSources(name: string): Promise<string> {
    const given = pathFrom(cx.cwd, name);
    const { loaded, path } = await placeOfInput(given, suites);
    const source = pathFrom(loaded.suite.sourceRoot, path);
    if (!existsSync(source) || (existsSync(given) && realpathSync.native(given) === realpathSync.native(source)))
      return name;
    suites.claimSources(loaded);
    return nameFrom(cx.cwd, source);
  }

  async function add(name: string, isNamed: boolean): Promise<void> {
    const path = pathFrom(cx.cwd, name);
    const status = existsSync(path) ? statSync(path) : undefined;
    const real = status ? realpathSync.native(path) : path;
    if (!status?.isDirectory()) {
      const isWanted = isNamed || (status?.isFile() && /\.(?:mir|ll)$/.test(name) && !byRealPath.has(real));
      if (!isWanted) return;
      const place = await (status ? locate(path) : inNoSuite(path));
      byRealPath.set(real, { name, isNamed, ...place });
    } else if (!searched.has(real)) {
      searched.add(real);
      const { excludes } = (await locate(`${path}/_`)).config;
      for (const entry of entriesOf(path)
        .map((each) => each.name)
        .sort()) {
        if (!entry.startsWith(".") && !NEVER_SEARCHED.has(entry) && !excludes.includes(entry))
          await add(name === "." ? entry : `${name.replace(/\/+$/, "")}/${entry}`, false);
      }
    }
  }

  try {
    for (const path of paths) await add(readsConfigs ? await amongSources(path) : path, true);
    return [...byRealPath.values()];
  } catch (error) {
    if (!(error instanceof InputError) || !suites.python) throw error;
    const note = { severity: "note", message: "with --llc-binary=PATH, no config is read" } as const;
    throw new InputError(error.message, error.diagnostic.range, [note]);
  } finally {
    await suites.python?.close();
  }
}
