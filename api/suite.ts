import { openSuites } from "../runner/embedded.ts";
import type { Outcome } from "../runner/model.ts";
import type { SuiteOptions, SuitePaths } from "../runner/suite-options.ts";
import { publicWarning, type Warning } from "./warning.ts";

export interface TestResult {
  /** `suite :: path`. */
  readonly name: string;
  readonly file: string;
  /** lit's word for it: `PASS`, `FAIL`, `XFAIL`, `UNSUPPORTED` and so on. */
  readonly verdict: string;
  readonly failed: boolean;
  /** The commands and what they printed. Empty after a plain pass. */
  readonly output: string;
  readonly seconds: number;
  readonly warnings: readonly Warning[];
}

export interface SuiteResult {
  /** Every test got a verdict, and none failed. */
  readonly ok: boolean;
  /** In name order. */
  readonly tests: readonly TestResult[];
  /** Those that belong to no test. */
  readonly warnings: readonly Warning[];
}

export interface RunOptions extends SuiteOptions {
  /** Ends the tests that are running. They and the rest are `SKIPPED`. */
  readonly signal?: AbortSignal;
  readonly onResult?: (result: TestResult) => void;
}

function testResult({ test, result }: Outcome): TestResult {
  return {
    name: test.name,
    file: test.sourcePath,
    verdict: result.verdict.name,
    failed: result.verdict.isFailure,
    output: result.output,
    seconds: result.elapsed ?? 0,
    warnings: (result.warnings ?? []).map(publicWarning),
  };
}

/** Runs the lit tests under the paths, and prints nothing. It rejects if a config is wrong or there is no test. */
export async function runSuite(paths: SuitePaths, options: RunOptions = {}): Promise<SuiteResult> {
  const { tests: chosen, discovery, run } = await openSuites(paths, options);
  const onResult = (outcome: Outcome): void => options.onResult?.(testResult(outcome));
  const outcomes = await run(chosen, { signal: options.signal, onResult }).finally(() => discovery.close());
  const tests = outcomes.map(testResult);
  const ok = tests.every(({ failed, verdict }) => !failed && verdict !== "SKIPPED");
  return { ok, tests, warnings: discovery.warnings.map(publicWarning) };
}
