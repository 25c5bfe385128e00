// Suites as a Node program sees them. The API and the node:test plugin are both built on this.
import { fileURLToPath } from "node:url";
import { CapturedOutput } from "../support/capture.ts";
import { InputError, render } from "../support/diagnostics.ts";
import { pathFrom } from "../support/files.ts";
import { parseOptions } from "../support/options.ts";
import { ambientContext } from "../support/process/system.ts";
import { type Discovery, discover } from "./discovery.ts";
import { execute, type RunPlan } from "./execute/schedule.ts";
import type { Outcome, Test } from "./model.ts";
import { SUITE_OPTIONS, suiteSettings } from "./options.ts";
import { filterTests } from "./selection.ts";
import type { SuiteOptions, SuitePaths } from "./suite-options.ts";

export interface OpenSuites {
  /** Those that the filters leave, in name order. */
  readonly tests: readonly Test[];
  readonly discovery: Discovery;
  readonly run: (tests: readonly Test[], plan: RunPlan) => Promise<readonly Outcome[]>;
}

export function pathList(paths: SuitePaths): string[] {
  return [paths].flat().map((path) => (typeof path === "string" ? path : fileURLToPath(path)));
}

/** The caller closes `discovery`. */
export async function openSuites(paths: SuitePaths, options: SuiteOptions): Promise<OpenSuites> {
  const ambient = ambientContext();
  // What Python configs print matters only if they then fail.
  const printed = new CapturedOutput();
  const cx = {
    cwd: pathFrom(ambient.cwd, options.cwd ?? "."),
    env: options.env ?? ambient.env,
    stdout: printed,
    stderr: printed,
  };
  const settings = suiteSettings(
    {
      ...parseOptions(SUITE_OPTIONS, []).values,
      param: Object.entries(options.params ?? {}).map(([name, value]) => `${name}=${value}`),
      path: [...(options.path ?? [])],
      "build-dir": options.buildDir,
      llc: options.llc,
      filecheck: options.filecheck,
      "llvm-src": options.llvmSrc,
      "llvm-version": options.llvmVersion,
    },
    cx,
  );
  const { workers, timeout } = options;
  if (workers !== undefined && !(workers >= 1)) throw new InputError(`'workers' must be 1 or more, not ${workers}`);
  const discovery = await discover(pathList(paths), cx, { ...settings, timeout }).catch((error: Error) => {
    const message = error instanceof InputError ? render(error.diagnostic) : error.message;
    throw new Error(`${printed.bytes().toString()}${message}`.trimEnd());
  });
  try {
    const tests = filterTests(discovery.tests, options.filter, options.filterOut);
    if (tests.length === 0) {
      const reasons = discovery.warnings.map(({ message }) => message).join("; ");
      throw new InputError(`there is no test to run: ${reasons || "the filter matches none"}`);
    }
    return {
      tests,
      discovery,
      run: async (chosen, plan) => (await execute(chosen, discovery, cx, { ...plan, workers })).outcomes,
    };
  } catch (error) {
    await discovery.close();
    throw error;
  }
}
