// One run of chosen tests, as the command line reports it.

import { availableParallelism } from "node:os";
import { now } from "../support/process/system.ts";
import type { ExitStatus } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";
import type { Discovery } from "./discovery.ts";
import { execute, type Run } from "./execute/schedule.ts";
import { type Outcome, type Test, VERDICTS } from "./model.ts";
import type { Options } from "./options.ts";
import { ConsoleReporter } from "./report/console.ts";
import { slowestTests, summary, withPartsSpread } from "./report/summary.ts";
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

function excluded(all: readonly Test[], ran: readonly Test[]): Outcome[] {
  const chosen = new Set(ran);
  return all
    .filter((test) => !chosen.has(test))
    .map((test) => ({ test, result: { verdict: VERDICTS.EXCLUDED, output: "" } }));
}

function overlaid(first: Run, second: Run): Run {
  const newer = new Map(second.outcomes.map((outcome) => [outcome.test, outcome]));
  return { ...second, outcomes: first.outcomes.map((outcome) => newer.get(outcome.test) ?? outcome) };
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

export async function runAndReport(
  chosen: readonly Test[],
  discovery: Discovery,
  options: Options,
  cx: CommandContext,
  signal: AbortSignal,
  onOutcome?: (outcome: Outcome) => void,
): Promise<ExitStatus> {
  const run = (environment: Variables): Promise<ExitStatus> =>
    runOnce(chosen, discovery, options, cx, signal, environment, onOutcome);
  return options["rule-coverage"] ? (await import("./rule-coverage.ts")).withRuleCoverage(cx, signal, run) : run({});
}

async function runOnce(
  chosen: readonly Test[],
  discovery: Discovery,
  options: Options,
  cx: CommandContext,
  signal: AbortSignal,
  environment: Variables,
  onOutcome?: (outcome: Outcome) => void,
): Promise<ExitStatus> {
  const reporter = new ConsoleReporter(options, cx);
  const order = options.shuffle ? "random" : (options.order ?? "smart");
  const tests = orderTests(chosen, order, (warning) => reporter.warn(warning)).slice(0, options["max-tests"]);
  const settings = {
    environment: options.watch ? { ...environment, MIRLIT_REPORT_INPUTS: "1" } : environment,
    noExecute: options["no-execute"],
    keepOutput: Boolean(options["show-all"] || options.output || options["resultdb-output"]),
    explainMismatches: reporter.explainsFailures,
    verifiesSemantics: options["verify-semantics"],
  };
  const runAll = (some: readonly Test[], among: number): Promise<Run> => {
    const workers = Math.min(some.length, options.workers ?? availableParallelism());
    reporter.start(some, among, workers);
    return execute(some, discovery, cx, {
      workers,
      settings,
      signal,
      maxFailures: options["max-failures"],
      maxTime: options["max-time"],
      expectsFailure: expectation(options),
      onResult: (outcome) => {
        reporter.result(outcome);
        onOutcome?.(outcome);
      },
    }).finally(() => reporter.finish());
  };
  const start = now();
  let run = await runAll(tests, discovery.tests.length);
  if (options.update && !run.stoppedBy) {
    const again = await cx.regenerate(run.outcomes, tests, options, cx, signal);
    if (again.length > 0) run = overlaid(run, await runAll(again, again.length));
  }
  const elapsed = (now() - start) / 1000;

  if (run.stoppedBy && !(signal.reason instanceof Error))
    cx.stderr.write(`${STOP_MESSAGES[run.stoppedBy]}, skipping remaining tests\n`);
  if (!options["skip-test-time-recording"])
    for (const note of recordTimes(run.outcomes)) cx.stderr.write(`mirlit: note: ${note}\n`);
  const ran = withPartsSpread(run.outcomes);
  const all = [...ran, ...excluded(discovery.tests, tests)];
  cx.stdout.write((options["time-tests"] ? slowestTests(ran) : "") + summary(all, elapsed, options));
  const semantics =
    options["verify-semantics"] && (await import("./report/semantics.ts")).semanticsReport(run.outcomes);
  if (semantics) cx.stdout.write(semantics.text);
  if (options.output || options["xunit-xml-output"] || options["time-trace-output"] || options["resultdb-output"]) {
    await (await import("./report/files.ts")).writeReports(options["num-shards"] ? ran : all, elapsed, options, cx.cwd);
  }
  const status = exitStatus(all, reporter.warnings + discovery.warnings.length + discovery.configWarnings, options, cx);
  if (!semantics || semantics.decided > 0) return status;
  cx.stderr.write("mirlit: error: --verify-semantics decided nothing\n");
  return 1;
}
