// From the paths on the command line to tests.
import { type Dirent, existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { InputError } from "../support/diagnostics.ts";
import { isFolder, orInputError, pathFrom } from "../support/files.ts";
import { closest } from "../support/suggest.ts";
import type { PythonWorker } from "./config/python.ts";
import { type FolderConfig, keepingToolsUnderTest, type LoadedSuite, parentPath, Suites } from "./config/suites.ts";
import type { Config, Suite, Test } from "./model.ts";
import { suiteHas, suiteMayHave } from "./release.ts";
import type { DiscoverySettings, RunnerContext } from "./settings.ts";
import { plainWarning, type Warning } from "./warnings.ts";

/** Its tests may be run any number of times before it is closed. */
export interface Discovery {
  readonly tests: readonly Test[];
  readonly warnings: readonly Warning[];
  /** Some path gave no test. There is a warning about it. */
  readonly hasEmptyInput: boolean;
  /** How many warnings Python configs have printed by themselves. */
  readonly configWarnings: number;
  readonly parallelismGroups: ReadonlyMap<string, number>;
  /** Present if a config is written in Python. It runs the test formats that are, too. */
  readonly python?: PythonWorker;
  close(): Promise<void>;
}

export const NEVER_SEARCHED: ReadonlySet<string> = new Set(["Output", ".svn", ".git"]);

export function entriesOf(folder: string): Dirent[] {
  return orInputError(`cannot read '${folder}'`, () => readdirSync(folder, { withFileTypes: true }));
}

export function makeTest(suite: Suite, path: string, config: Config): Test {
  // A Python test format may give an absolute path.
  const under = (root: string): string => (path.startsWith("/") ? path : `${root}/${path}`);
  return {
    name: `${suite.name} :: ${path}`,
    suite,
    path,
    sourcePath: under(suite.sourceRoot),
    execPath: under(suite.execRoot),
    config,
    parallelismGroup: config.parallelismGroup,
  };
}

function isTestName(name: string, { suffixes, excludes, release }: Config): boolean {
  if (name.startsWith(".") || excludes.includes(name)) return false;
  if (suffixes.includes(extname(name))) return true;
  // Every name ends in the empty suffix, which older releases take to mean that it has no extension.
  return suffixes.some(
    (suffix) => name.endsWith(suffix) && (suffix ? suiteMayHave : suiteHas)(release, "suffixIsAnyEnding"),
  );
}

/** Empty for a Python config, which may list its tests by any rule. */
function suffixesWanted({ root: { config } }: LoadedSuite): string {
  return config.pythonHandle === undefined
    ? `: the suite's 'suffixes' are ${config.suffixes.join(", ") || "none"}`
    : "";
}

function doesNotExist(input: string, commands: readonly string[]): string {
  const meant = closest(input, commands);
  return `: it does not exist${meant ? `. For the command, start with 'mirlit ${meant}'` : ""}`;
}

/** Under a build folder, the path need not exist: only its counterpart among the sources does. */
export async function placeOfInput(input: string, suites: Suites): Promise<{ loaded: LoadedSuite; path: string }> {
  const tail: string[] = [];
  let folder = input;
  for (; !isFolder(folder); folder = dirname(folder)) tail.unshift(basename(folder));
  const { loaded, path } = await suites.containing(folder);
  return { loaded, path: [...path, ...tail].join("/") };
}

class Search {
  readonly tests: Test[] = [];
  readonly warnings: Warning[] = [];
  hasEmptyInput = false;
  readonly #suites: Suites;
  /** The folders being searched, by real path, since a link may lead back to one. */
  readonly #open = new Set<string>();

  constructor(suites: Suites) {
    this.#suites = suites;
  }

  async #listWithPython(
    loaded: LoadedSuite,
    folder: FolderConfig,
    path: string,
    isWholeFolder: boolean,
  ): Promise<void> {
    const python = this.#suites.python as PythonWorker;
    const listed = await python.call(
      "list_tests",
      loaded.root.config.pythonHandle as number,
      folder.config.pythonHandle as number,
      path,
      isWholeFolder,
    );
    for (const { config, ...test } of listed) {
      const adopted = this.#suites.withSettings(config, loaded).config;
      this.tests.push({
        ...makeTest(loaded.suite, test.path, keepingToolsUnderTest(loaded.suite, parentPath(test.path), adopted)),
        ...test,
      });
    }
  }

  async #addFile(loaded: LoadedSuite, path: string): Promise<void> {
    const folder = await this.#suites.configOf(loaded, parentPath(path));
    if (folder.listing === "python") return this.#listWithPython(loaded, folder, path, false);
    const takesAnyName = folder.listing === "none" || folder.standalone || folder.config.files.length === 0;
    if (takesAnyName || isTestName(basename(path), folder.config))
      this.tests.push(makeTest(loaded.suite, path, folder.config));
  }

  async #addFolder(loaded: LoadedSuite, path: string): Promise<void> {
    const source = join(loaded.suite.sourceRoot, path);
    const folder = await this.#suites.configOf(loaded, path);
    const { config } = folder;
    if (folder.standalone) {
      if (config.suffixes.length + config.excludes.length === 0) return;
      this.warnings.push(plainWarning("standalone_tests set in LIT config but suffixes or excludes are also set"));
      return;
    }
    if (folder.listing === "python") await this.#listWithPython(loaded, folder, path, true);
    for (const entry of entriesOf(source)) {
      const { name } = entry;
      const inner = path ? `${path}/${name}` : name;
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(source, name)))) {
        if (!NEVER_SEARCHED.has(name) && !config.excludes.includes(name)) await this.#addSubfolder(loaded, inner);
      } else if (folder.listing === "suffixes" && isTestName(name, config)) {
        this.tests.push(makeTest(loaded.suite, inner, config));
      }
    }
  }

  async #addSubfolder(loaded: LoadedSuite, path: string): Promise<void> {
    const { execRoot, sourceRoot } = loaded.suite;
    const nested =
      (await this.#suites.rootedAt(join(execRoot, path))) ?? (await this.#suites.rootedAt(join(sourceRoot, path)));
    if (!nested) return this.add(loaded, path);
    if (nested === loaded) return;
    const before = this.tests.length;
    await this.add(nested, "");
    if (this.tests.length === before)
      this.warnings.push(plainWarning(`test suite '${nested.suite.name}' contained no tests`));
  }

  async add(loaded: LoadedSuite, path: string): Promise<void> {
    const source = join(loaded.suite.sourceRoot, path);
    if (!existsSync(source)) return;
    if (!isFolder(source)) return this.#addFile(loaded, path);
    const key = `${loaded.suite.execRoot}\0${realpathSync.native(source)}`;
    if (this.#open.has(key)) return;
    this.#open.add(key);
    await this.#addFolder(loaded, path);
    this.#open.delete(key);
  }

  async addInput(input: string, { cwd, commands = [] }: RunnerContext): Promise<void> {
    const whole = pathFrom(cwd, input);
    const { loaded, path } = await placeOfInput(whole, this.#suites);
    const before = this.tests.length;
    await this.add(loaded, path);
    if (this.tests.length > before) return;
    this.hasEmptyInput = true;
    const reason = existsSync(whole) ? suffixesWanted(loaded) : doesNotExist(input, commands);
    this.warnings.push(plainWarning(`input '${input}' contained no tests${reason}`));
  }
}

export async function discover(
  paths: readonly string[],
  cx: RunnerContext,
  settings: DiscoverySettings,
): Promise<Discovery> {
  const suites = new Suites(cx, settings);
  const search = new Search(suites);
  try {
    for (const path of paths) await search.addInput(path, cx);
    const totals = await suites.python?.call("totals");
    if (totals?.errors) throw new InputError(`${totals.errors} errors in the suite's config, exiting.`);
    const { tests, warnings, hasEmptyInput } = search;
    for (const config of new Set(tests.map((test) => test.config))) {
      // These two are set for the whole run, by any config.
      const perTestCoverage = config.perTestCoverage || totals?.perTestCoverage;
      Object.assign(config, { timeout: config.timeout ?? totals?.timeout, perTestCoverage });
    }
    const groups = Object.entries(totals?.parallelismGroups ?? {});
    return {
      tests,
      warnings,
      hasEmptyInput,
      configWarnings: totals?.warnings ?? 0,
      parallelismGroups: new Map([...suites.parallelismGroups, ...groups]),
      python: suites.python,
      close: async () => suites.python?.close(),
    };
  } catch (error) {
    await suites.python?.close();
    throw error;
  }
}
