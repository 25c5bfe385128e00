// `mirlit/node-test`: lit tests as node:test tests. See docs/node.md.
import { after, describe, it, type TestContext } from "node:test";
import { type OpenSuites, openSuites, pathList } from "../runner/embedded.ts";
import type { Outcome, Result, Test } from "../runner/model.ts";
import { describeTool, otherToolsOf } from "../runner/report/lines.ts";
import type { SuiteOptions, SuitePaths } from "../runner/suite-options.ts";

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

/** Workers run ahead of node:test, from the first test that it asks for. It may ask in any order, and for many at once. */
class RunAhead {
  readonly #suites: OpenSuites;
  readonly #stop = new AbortController();
  readonly #results = new Map<Test, Promise<Result>>();
  /** One run follows another, so that the limits on parallelism hold. */
  #running: Promise<unknown> = Promise.resolve();

  constructor(suites: OpenSuites) {
    this.#suites = suites;
  }

  #start(tests: readonly Test[]): void {
    const resolvers = new Map<Test, (result: Result) => void>();
    const onResult = ({ test, result }: Outcome): void => resolvers.get(test)?.(result);
    const run = this.#running.then(() =>
      this.#suites.run(tests, { signal: this.#stop.signal, settings: { explainMismatches: true }, onResult }),
    );
    this.#running = run.catch(() => {});
    for (const [index, test] of tests.entries()) {
      const result = new Promise<Result>((resolve, reject) => {
        resolvers.set(test, resolve);
        run.then((outcomes) => resolve(outcomes[index].result), reject);
      });
      // A name pattern may keep node:test from ever asking for it.
      result.catch(() => {});
      this.#results.set(test, result);
    }
  }

  resultOf(test: Test): Promise<Result> {
    const { tests } = this.#suites;
    if (!this.#results.has(test))
      this.#start(tests.slice(tests.indexOf(test)).filter((each) => !this.#results.has(each)));
    return this.#results.get(test) as Promise<Result>;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#running;
    await this.#suites.discovery.close();
  }
}

/** Registers one suite, with a test for each lit test under the paths. */
export function litSuite(paths: SuitePaths, options: LitSuiteOptions = {}): void {
  const inputs = pathList(paths);
  void describe(options.name ?? inputs.join(" "), async () => {
    const suites = await openSuites(inputs, options).catch((error: Error) => {
      // Some versions of Node exit with 0 when a suite throws, but none does when a test fails.
      void it("finds its tests", () => Promise.reject(error));
    });
    if (!suites) return;
    const { tests, discovery } = suites;
    if (discovery.hasEmptyInput || (options.strict && discovery.warnings.length > 0)) {
      void it("finds its tests", () => Promise.reject(new Error(discovery.warnings.map(({ text }) => text).join(""))));
    }
    const ahead = new RunAhead(suites);
    after(() => ahead.close());
    const named = new Set<string>();
    for (const test of tests) {
      void it(test.name, async (t) => {
        const result = await ahead.resultOf(test);
        for (const tool of [describeTool("llc", test.config), ...otherToolsOf(result)]) {
          if (!named.has(tool)) t.diagnostic(tool);
          named.add(tool);
        }
        report(t, { test, result }, options.strict);
      });
    }
  });
}
