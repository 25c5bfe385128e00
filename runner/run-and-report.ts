// One run of chosen tests, as the command line reports it.

import { availableParallelism } from "node:os";
import { asksForCheck, chooseRunTools } from "../passes/semantics/options.ts";
import { chooseSolver } from "../passes/semantics/proof/solver.ts";
import { now } from "../support/process/system.ts";
import type { ExitStatus } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";
import type { Discovery } from "./discovery.ts";
import { execute, type Run } from "./execute/schedule.ts";
import { type Outcome, type Test, VERDICTS } from "./model.ts";
import { type Options, orderOf } from "./options.ts";
import { ConsoleReporter } from "./report/console.ts";
import { writeReports } from "./report/files.ts";
import { namedByPath } from "./report/lines.ts";
import { semanticsReport } from "./report/semantics.ts";
import { slowestTests, summary, withPartsSpread } from "./report/summary.ts";
import { withRuleCoverage } from "./rule-coverage.ts";
import { orderTests } from "./selection.ts";
import { recordTimes } from "./times.ts";

type Variables = Readonly<Record<string, string>>;

const STOP_MESSAGES = {
  signal: "  interrupted by user",
  maxFailures: "warning: reached maximum number of test failures",
  maxTime: "warning: reached timeout",
} as const;

function expectation(options: Options): (test: Test) => boolean | undefined {
  const [failing, passing] = [options.xfail, options["xfail-not"]].map((list) => new Set(list?.split(";")));
  return ({ name, path }) => {
    if (passing.has(name) || passing.has(path)) return false;
    return failing.has(name) || failing.has(path) || undefined;
  };
}

function excluded(all: readonly Test[], ran: readonly Outcome[]): Outcome[] {
  const chosen = new Set(ran.map(({ test }) => test));
  return all
    .filter((test) => !chosen.has(test))
    .map((test) => ({ test, result: { verdict: VERDICTS.EXCLUDED, output: "" } }));
}

function overlaid(first: Run, second: Run, options: Options): Run {
  const results = new Map(second.outcomes.map(({ test, result }) => [test, result]));
  const outcomes = first.outcomes.map(({ test, result: old }) => {
    const result = results.get(test) ?? old;
    const isFixed = options["update-tests"] && result !== old && result.verdict.name === VERDICTS.PASS.name;
    return { test, result: isFixed ? { ...result, verdict: VERDICTS.FIXED } : result };
  });
  return { ...second, outcomes };
}

function exitStatus(outcomes: readonly Outcome[], warnings: number, options: Options, cx: CommandContext): ExitStatus {
  if (warnings > 0)
    cx.stderr.write(`\n${warnings} warning(s) in tests${options.strict ? ", which --strict makes errors" : ""}\n`);
  if (warnings > 0 && options.strict) return 1;
  if (!outcomes.some(({ result }) => result.verdict.isFailure)) return 0;
  if (!options["ignore-fail"]) return 1;
  cx.stderr.write("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.\n");
  return 0;
}

export interface RunContext {
  readonly discovery: Discovery;
  readonly options: Options;
  readonly cx: CommandContext;
  readonly signal: AbortSignal;
  readonly onOutcome?: (outcome: Outcome) => void;
}

/** `among` is the number of tests that they were chosen from. */
function runTests(
  tests: readonly Test[],
  among: number,
  reporter: ConsoleReporter,
  environment: Variables,
  context: RunContext,
): Promise<Run> {
  const { discovery, options, cx, signal, onOutcome } = context;
  const workers = Math.min(tests.length, options.workers ?? availableParallelism());
  reporter.start(tests, among, workers);
  return execute(tests, discovery, cx, {
    settings: {
      environment: options.watch ? { ...environment, MIRLIT_REPORT_INPUTS: "1" } : environment,
      noExecute: options["no-execute"],
      excludesXfail: options["exclude-xfail"],
      keepOutput: Boolean(reporter.display.output === "all" || options.output || options["resultdb-output"]),
      explainMismatches: reporter.explainsFailures,
      verifiesSemantics: verifiesSemantics(options),
      solver: chooseSolver(options, cx),
      runTools: chooseRunTools(options, cx),
    },
    workers,
    signal,
    maxFailures: options["max-failures"],
    maxTime: options["max-time"],
    expectsFailure: expectation(options),
    onResult: (outcome) => (reporter.result(outcome), onOutcome?.(outcome)),
  }).finally(() => reporter.finish());
}

const verifiesSemantics = (options: Options): boolean => Boolean(options["verify-semantics"]) || asksForCheck(options);

function report({ outcomes, stoppedBy }: Run, elapsed: number, warnings: number, context: RunContext): ExitStatus {
  const { discovery, options, cx, signal } = context;
  if (stoppedBy && !(signal.reason instanceof Error))
    cx.stderr.write(`${STOP_MESSAGES[stoppedBy]}, skipping remaining tests\n`);
  if (!options["skip-test-time-recording"])
    for (const note of recordTimes(outcomes)) cx.stderr.write(`mirlit: note: ${note}\n`);
  const ran = withPartsSpread(outcomes);
  const all = [...ran, ...excluded(discovery.tests, outcomes)];
  const named = options["relative-paths"] ? all.map((outcome) => namedByPath(outcome, cx.cwd)) : all;
  cx.stdout.write(
    (options["time-tests"] ? slowestTests(ran, options["time-tests"]) : "") + summary(named, elapsed, options),
  );
  const semantics = verifiesSemantics(options) && semanticsReport(outcomes);
  if (semantics) cx.stdout.write(semantics.text);
  writeReports(options["num-shards"] ? ran : all, elapsed, options, cx.cwd);
  const status = exitStatus(all, warnings + discovery.warnings.length + discovery.configWarnings, options, cx);
  if (!semantics || semantics.decided > 0) return status;
  cx.stderr.write("mirlit: error: --verify-semantics decided nothing\n");
  return 1;
}

export function runAndReport(chosen: readonly Test[], context: RunContext): Promise<ExitStatus> {
  const { discovery, options, cx, signal } = context;
  async function runWith(environment: Variables): Promise<ExitStatus> {
    const reporter = new ConsoleReporter(options, cx, chosen.at(0)?.config.release);
    const tests = orderTests(chosen, orderOf(options), (warning) => reporter.warn(warning)).slice(
      0,
      options["max-tests"],
    );
    const start = now();
    let run = await runTests(tests, discovery.tests.length, reporter, environment, context);
    const again = options.update && !run.stoppedBy ? await cx.regenerate(run.outcomes, tests, options, cx, signal) : [];
    if (again.length > 0)
      run = overlaid(run, await runTests(again, again.length, reporter, environment, context), options);
    return report(run, (now() - start) / 1000, reporter.warnings, context);
  }
  return options["rule-coverage"] || options["rule-coverage-file"] !== undefined
    ? withRuleCoverage(cx, options["rule-coverage-file"], signal, runWith)
    : runWith({});
}
