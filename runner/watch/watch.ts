// `mirlit --watch`: runs the tests, then those that each saved file affects, until it is interrupted.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { DEFAULT_SUITE } from "../../config/default-suite.ts";
import { InputError, render } from "../../support/diagnostics.ts";
import { isFolder, pathFrom } from "../../support/files.ts";
import type { CommandContext } from "../command-context.ts";
import { discover, NEVER_SEARCHED } from "../discovery.ts";
import type { Outcome } from "../model.ts";
import { discoverySettings, type Options } from "../options.ts";
import { runAndReport } from "../run-and-report.ts";
import { filterTests } from "../selection.ts";
import { Changes, presentEntries } from "./changes.ts";
import { inputsOf } from "./inputs.ts";

const CONFIG_NAME = /\.cfg(?:\.py)?$|^mirlit\.config\./;

function isSearched(name: string): boolean {
  return !name.startsWith(".") && !NEVER_SEARCHED.has(name) && name !== "node_modules";
}

class Watch {
  readonly changes = new Changes((path) => this.#matters(path));
  /** From a file to the source paths of the tests that read it. It only grows: a failed test may not read them all. */
  readonly #readers = new Map<string, Set<string>>();
  readonly #seenTests = new Set<string>();
  readonly #suffixes = new Set<string>(DEFAULT_SUITE.suffixes);
  /** Where a new test may appear. */
  readonly #testFolders = new Set<string>();

  add(outcome: Outcome): void {
    const { sourcePath, config } = outcome.test;
    this.#seenTests.add(sourcePath);
    for (const suffix of config.suffixes) this.#suffixes.add(suffix);
    for (const input of inputsOf(outcome)) {
      for (const path of existsSync(input) ? [input, realpathSync(input)] : [input]) {
        this.#readers.set(path, (this.#readers.get(path) ?? new Set<string>()).add(sourcePath));
        this.changes.watch(dirname(path));
      }
    }
  }

  watchTestFolder(folder: string): void {
    this.#testFolders.add(folder);
    this.changes.watch(folder);
  }

  #watchTree(folder: string): void {
    this.watchTestFolder(folder);
    for (const entry of presentEntries(folder)) {
      if (entry.isDirectory() && isSearched(entry.name)) this.#watchTree(join(folder, entry.name));
    }
  }

  /** Also watches the configs above it, since a config that fails to load gives no test that names it. */
  watchInput(path: string): void {
    if (isFolder(path)) this.#watchTree(path);
    else this.changes.watch(dirname(path));
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      if (presentEntries(folder).some(({ name }) => CONFIG_NAME.test(name))) this.changes.watch(folder);
    }
  }

  /** A new folder is watched from here on. */
  #matters(path: string): boolean {
    const name = basename(path);
    if (this.#readers.has(path)) return true;
    if (!isSearched(name)) return false;
    if (!isFolder(path)) return CONFIG_NAME.test(name) || this.#suffixes.has(extname(name));
    if (!this.#testFolders.has(dirname(path))) return false;
    this.#watchTree(path);
    return true;
  }

  isAffected(sourcePath: string, configFiles: readonly string[], saved: ReadonlySet<string>): boolean {
    if (!this.#seenTests.has(sourcePath) || configFiles.some((file) => saved.has(file))) return true;
    return [...saved].some((path) => this.#readers.get(path)?.has(sourcePath));
  }
}

export async function watchTests(
  paths: readonly string[],
  options: Options,
  cx: CommandContext,
  signal: AbortSignal,
): Promise<void> {
  const state = new Watch();
  const saved = new Set<string>();

  /** Says whether it printed anything. */
  async function runAffected(): Promise<boolean> {
    const discovery = await discover(paths, cx, discoverySettings(options, cx));
    try {
      if (discovery.tests.length === 0) throw new InputError("did not discover any tests for provided path(s)");
      const tests = filterTests(discovery.tests, options.filter, options["filter-out"]).filter(
        ({ sourcePath, config }) => state.isAffected(sourcePath, config.files, saved),
      );
      saved.clear();
      if (tests.length === 0) return false;
      // Before the run, so that a save during it counts.
      for (const test of tests) state.watchTestFolder(dirname(test.sourcePath));
      const onOutcome = (outcome: Outcome): void => state.add(outcome);
      await runAndReport(tests, { discovery: { ...discovery, tests }, options, cx, signal, onOutcome });
      return true;
    } finally {
      await discovery.close();
    }
  }

  try {
    for (const path of paths) state.watchInput(pathFrom(cx.cwd, path));
    while (!signal.aborted) {
      const hasPrinted = await runAffected().catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        cx.stderr.write(render(error.diagnostic, "mirlit"));
        return true;
      });
      if (hasPrinted && !signal.aborted) cx.stdout.write("\nWatching for changes. Ctrl-C ends this.\n");
      for (const path of await state.changes.next(signal)) saved.add(path);
    }
  } finally {
    state.changes.close();
  }
}
