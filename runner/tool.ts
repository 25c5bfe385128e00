// `mirlit [options] PATH…`

import { availableParallelism } from "node:os";
import { InputError } from "../support/diagnostics.ts";
import { isFolder, pathFrom } from "../support/files.ts";
import { interruptedStatus, interruption } from "../support/interruption.ts";
import { VERSION } from "../support/package.ts";
import { type ExitStatus, reportingErrors } from "../support/tool.ts";
import type { CommandContext } from "./command-context.ts";
import { type Discovery, discover } from "./discovery.ts";
import type { LikelyTool } from "./execute/protocol.ts";
import { Worker } from "./execute/worker.ts";
import type { Test } from "./model.ts";
import { discoverySettings, helpText, type Options, readOptions } from "./options.ts";
import { runAndReport } from "./run-and-report.ts";
import { filterTests, shardOf } from "./selection.ts";

const BAD_USAGE = 2;
/** A folder may turn out to hold few tests. */
const MOST_SPARE_WORKERS = 4;

function onlyLists(options: Options): boolean {
  return Boolean(options["show-suites"] || options["show-tests"] || options["show-used-features"]);
}

/** A worker takes about as long to start as a Python config takes to read, so the two overlap. */
function startSpareWorkers(paths: readonly string[], options: Options, cx: CommandContext): Worker[] {
  const likelyTests = paths.some((path) => isFolder(pathFrom(cx.cwd, path))) ? Infinity : paths.length;
  const count = Math.min(likelyTests, options.workers ?? availableParallelism(), MOST_SPARE_WORKERS);
  const tools: LikelyTool[] = options.llc === "builtin" ? ["FileCheck", "llc"] : ["FileCheck"];
  return Array.from({ length: onlyLists(options) ? 0 : count }, () => new Worker(cx, tools));
}

/** The tests to run, or the status to exit with when there are none. */
function chooseTests({ tests }: Discovery, options: Options, cx: CommandContext): Test[] | ExitStatus {
  const matching = filterTests(tests, options.filter, options["filter-out"]);
  if (matching.length === 0) {
    const advice = options["allow-empty-runs"]
      ? "Suppressing error because '--allow-empty-runs' was specified."
      : "Use '--allow-empty-runs' to suppress this error.";
    cx.stderr.write(`error: filter did not match any tests (of ${tests.length} discovered).  ${advice}\n`);
    return options["allow-empty-runs"] ? 0 : BAD_USAGE;
  }
  if (!options["run-shard"] || !options["num-shards"]) return matching;
  const shard = shardOf(matching, options["run-shard"], options["num-shards"]);
  if (!options.quiet) cx.stderr.write(`mirlit: note: ${shard.note}\n`);
  if (shard.tests.length > 0) return shard.tests;
  cx.stderr.write("warning: shard does not contain any tests.  Consider decreasing the number of shards.\n");
  return 0;
}

async function runDiscovered(
  discovery: Discovery,
  options: Options,
  cx: CommandContext,
  spareWorkers: Worker[],
): Promise<ExitStatus> {
  for (const warning of discovery.warnings) cx.stderr.write(warning.text);
  if (discovery.tests.length === 0) {
    cx.stderr.write("error: did not discover any tests for provided path(s)\n");
    return BAD_USAGE;
  }
  if (onlyLists(options)) {
    cx.stdout.write((await import("./report/listings.ts")).listing(discovery.tests, options));
    return 0;
  }
  const tests = chooseTests(discovery, options, cx);
  if (typeof tests === "number") return tests;
  const signal = interruption(cx);
  const status = await runAndReport(tests, discovery, options, cx, signal, { spareWorkers });
  return (await interruptedStatus(signal)) ?? status;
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
      const signal = interruption(cx);
      await (await import("./watch/watch.ts")).watchTests(paths, options, cx, signal);
      return (await interruptedStatus(signal)) ?? 0;
    }
    let spareWorkers: Worker[] = [];
    let inherited = "";
    function onStarted(): void {
      spareWorkers = startSpareWorkers(paths, options, cx);
      inherited = JSON.stringify(cx.env);
    }
    try {
      const discovery = await discover(paths, cx, discoverySettings(options, cx), onStarted);
      // A config that is a module may have set variables, which the spare workers would lack.
      const usable = JSON.stringify(cx.env) === inherited ? spareWorkers : [];
      return await runDiscovered(discovery, options, cx, usable).finally(() => discovery.close());
    } finally {
      await Promise.all(spareWorkers.map((worker) => worker.stop()));
    }
  });
}
