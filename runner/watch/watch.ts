// `mirlit --watch`: runs the tests, then those that each saved file affects, until it is interrupted.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { InputError, render } from "../../support/diagnostics.ts";
import type { ToolContext } from "../../support/tool.ts";
import { discover, NEVER_SEARCHED } from "../discovery.ts";
import type { Outcome } from "../model.ts";
import { discoverySettings, type Options } from "../options.ts";
import { runAndReport } from "../run-and-report.ts";
import { filterTests } from "../selection.ts";
import { Changes } from "./changes.ts";
import { inputsOf } from "./inputs.ts";

const CONFIG_NAME = /\.cfg(?:\.py)?$|^mirlit\.config\./;

class Watch {
  readonly changes = new Changes();
  /** From a file to the source paths of the tests that read it. It only grows: a failed test may not read them all. */
  readonly #readers = new Map<string, Set<string>>();
  readonly #seenTests = new Set<string>();
  readonly #suffixes = new Set([".mir"]);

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

  /** A new folder is watched from here on. */
  matters(path: string): boolean {
    const name = basename(path);
    if (this.#readers.has(path)) return true;
    if (name.startsWith(".") || NEVER_SEARCHED.has(name)) return false;
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      return CONFIG_NAME.test(name) || this.#suffixes.has(extname(name));
    this.changes.watch(path);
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
  cx: ToolContext,
  signal: AbortSignal,
): Promise<void> {
  const state = new Watch();
  const saved = new Set<string>();

  /** Says whether it had anything to tell. */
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
      for (const test of tests) state.changes.watch(dirname(test.sourcePath));
      await runAndReport(tests, { ...discovery, tests }, options, cx, signal, (outcome) => state.add(outcome));
      return true;
    } finally {
      await discovery.close();
    }
  }

  try {
    for (const path of paths.map((each) => resolve(cx.cwd, each))) {
      state.changes.watch(statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path));
    }
    while (!signal.aborted) {
      const hasTold = await runAffected().catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        cx.stderr.write(render(error.diagnostic, "mirlit"));
        return true;
      });
      if (hasTold && !signal.aborted) cx.stdout.write("\nWatching for changes. Ctrl-C ends this.\n");
      let fresh: string[] = [];
      while (fresh.length === 0 && !signal.aborted)
        fresh = (await state.changes.next(signal)).filter((path) => state.matters(path));
      for (const path of fresh) saved.add(path);
    }
  } finally {
    state.changes.close();
  }
}
