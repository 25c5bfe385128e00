// `mirlit [options] PATH…`

import { InputError } from "../support/diagnostics.ts";
import { interruptibly } from "../support/interruption.ts";
import { VERSION } from "../support/package.ts";
import { type ExitStatus, reportingErrors } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";
import { type Discovery, discover } from "./discovery.ts";
import type { Test } from "./model.ts";
import { discoverySettings, helpText, type Options, readOptions } from "./options.ts";
import { runAndReport } from "./run-and-report.ts";
import { failedLastTime, filterTests, shardOf } from "./selection.ts";

const BAD_USAGE = 2;

/** The tests to run, or the status to exit with when there are none. */
function chooseTests({ tests }: Discovery, options: Options, cx: CommandContext): Test[] | ExitStatus {
  const named = filterTests(tests, options.filter, options["filter-out"]);
  const matching = options["filter-failed"] ? failedLastTime(named) : named;
  if (matching.length === 0) {
    const advice = options["allow-empty-runs"]
      ? "Suppressing error because '--allow-empty-runs' was specified."
      : "Use '--allow-empty-runs' to suppress this error.";
    cx.stderr.write(`error: filter did not match any tests (of ${tests.length} discovered).  ${advice}\n`);
    return options["allow-empty-runs"] ? 0 : BAD_USAGE;
  }
  if (!options["run-shard"] || !options["num-shards"]) return matching;
  const shard = shardOf(matching, options["run-shard"], options["num-shards"]);
  if (options["diagnostic-level"] === "note") cx.stderr.write(`mirlit: note: ${shard.note}\n`);
  if (shard.tests.length > 0) return shard.tests;
  cx.stderr.write("warning: shard does not contain any tests.  Consider decreasing the number of shards.\n");
  return 0;
}

async function runDiscovered(discovery: Discovery, options: Options, cx: CommandContext): Promise<ExitStatus> {
  for (const warning of discovery.warnings) cx.stderr.write(warning.text);
  if (discovery.tests.length === 0) {
    cx.stderr.write("error: did not discover any tests for provided path(s)\n");
    return BAD_USAGE;
  }
  if (options["show-suites"] || options["show-tests"] || options["show-used-features"]) {
    cx.stdout.write((await import("./report/listings.ts")).listing(discovery.tests, options));
    return 0;
  }
  const tests = chooseTests(discovery, options, cx);
  if (typeof tests === "number") return tests;
  return interruptibly(cx, (signal) => runAndReport(tests, { discovery, options, cx, signal }));
}

export function runTests(cx: CommandContext): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", BAD_USAGE, async () => {
    const { options, paths } = readOptions(cx);
    if (options.help || options.version) {
      cx.stdout.write(options.help ? helpText() : `mirlit ${VERSION}\n`);
      return 0;
    }
    if (paths.length === 0) throw new InputError("name a test or a folder of tests to run, or see 'mirlit --help'");
    if (options.watch) {
      const { watchTests } = await import("./watch/watch.ts");
      return (await interruptibly(cx, (signal) => watchTests(paths, options, cx, signal))) ?? 0;
    }
    const discovery = await discover(paths, cx, discoverySettings(options, cx));
    return runDiscovered(discovery, options, cx).finally(() => discovery.close());
  });
}
