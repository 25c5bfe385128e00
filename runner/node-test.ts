// `mirlit/node-test`: lit tests as node:test tests. See docs/node.md.
import { after, describe, it, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { openSuites, type SuiteOptions } from "./embedded.ts";
import type { Outcome, Result, Test } from "./model.ts";

export interface LitSuiteOptions extends SuiteOptions {
  /** Of the node:test suite. */
  readonly name?: string;
  /** A warning fails its test. */
  readonly strict?: boolean;
}

/** Its stack is the place in the lit test, which says more than frames of ours would. */
function failure(message: string, { test, result }: Outcome): Error {
  const { file, line } = result.failure ?? { file: test.sourcePath, line: 1 };
  return Object.assign(new Error(message), { stack: `Error: ${message}\n    at ${file}:${line}:1` });
}

function report(t: TestContext, outcome: Outcome, strict: boolean | undefined): void {
  const { verdict, output, warnings = [], failure: place, earlierAttempts } = outcome.result;
  for (const { text } of warnings) t.diagnostic(text.split("\n", 1)[0]);
  if (verdict.isFailure) {
    const diff = place?.diff ? `- expected  + actual\n${place.diff.join("\n")}\n\n` : "";
    throw failure(`${verdict.name}: ${outcome.test.name}\n${diff}${output}`.trimEnd(), outcome);
  }
  if (strict && warnings.length > 0) throw failure(warnings.map(({ text }) => text).join(""), outcome);
  if (verdict.name === "UNSUPPORTED" || verdict.name === "SKIPPED") t.skip(output || "the run was stopped");
  else if (verdict.name === "XFAIL") t.todo("expected failure");
  else if (earlierAttempts) t.diagnostic(`passed on attempt ${earlierAttempts.length + 1}`);
}

/** Registers one suite, with a test for each lit test under the paths. */
export function litSuite(paths: string | URL | readonly (string | URL)[], options: LitSuiteOptions = {}): void {
  const inputs = [paths].flat().map((path) => (typeof path === "string" ? path : fileURLToPath(path)));
  void describe(options.name ?? inputs.join(" "), async () => {
    const suites = await openSuites(inputs, options).catch((error: Error) => {
      // Some versions of Node exit with 0 when a suite throws, but none does when a test fails.
      void it("finds its tests", () => Promise.reject(error));
    });
    if (!suites) return;
    const { tests, discovery } = suites;
    if (discovery.warnings.length > 0 && options.strict) {
      void it("finds its tests", () => Promise.reject(new Error(discovery.warnings.map(({ text }) => text).join(""))));
    }
    const stop = new AbortController();
    const results = new Map<Test, Result>();
    let onNews = (): void => {};
    let running: Promise<unknown> | undefined;

    // node:test takes the tests in turn while workers run ahead, from the first one that its name pattern lets through.
    async function resultOf(test: Test): Promise<Result> {
      running ??= suites?.run(tests.slice(tests.indexOf(test)), {
        signal: stop.signal,
        explainMismatches: true,
        onResult: (outcome) => {
          results.set(outcome.test, outcome.result);
          onNews();
        },
      });
      while (!results.has(test)) {
        await new Promise<void>((resolve, reject) => {
          onNews = resolve;
          running?.catch(reject);
        });
      }
      return results.get(test) as Result;
    }

    after(async () => {
      stop.abort();
      await running?.catch(() => {});
      await discovery.close();
    });
    for (const test of tests) {
      void it(test.name, async (t) => report(t, { test, result: await resultOf(test) }, options.strict));
    }
  });
}
