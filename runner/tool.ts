// `mirlit [options] PATH…`
import { constants } from "node:os";
import { InputError } from "../support/diagnostics.ts";
import { systemReason } from "../support/files.ts";
import { VERSION } from "../support/package.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../support/tool.ts";
import { type Discovery, discover } from "./discovery.ts";
import type { Test } from "./model.ts";
import { discoverySettings, helpText, type Options, readOptions } from "./options.ts";
import { runAndReport } from "./run-and-report.ts";
import { filterTests, shardOf } from "./selection.ts";

const BAD_USAGE = 2;
/** What a shell reports for SIGPIPE, which Node itself cannot die of. */
const CLOSED_PIPE = 141;

/** The tests to run, or the status to exit with when there are none. */
function chooseTests({ tests }: Discovery, options: Options, cx: ToolContext): Test[] | ExitStatus {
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

/** Aborts with a signal's name, or with the error of an output that can no longer be written. */
function interruption({ host }: ToolContext): AbortSignal {
  const controller = new AbortController();
  const trapped = host?.trapInterrupts();
  trapped?.addEventListener("abort", () => controller.abort(trapped.reason));
  for (const stream of host ? [host.stdout, host.stderr] : []) {
    // These must not end the process at once, as they do for other commands: workers are running.
    stream.removeAllListeners("error").on("error", (error) => controller.abort(error));
  }
  return controller.signal;
}

function statusAfter(reason: NodeJS.Signals | NodeJS.ErrnoException): ExitStatus {
  if (typeof reason === "string") return -constants.signals[reason];
  if (reason.code === "EPIPE") return CLOSED_PIPE;
  throw new InputError(`cannot write the results: ${systemReason(reason)}`);
}

async function runDiscovered(discovery: Discovery, options: Options, cx: ToolContext): Promise<ExitStatus> {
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
  const signal = interruption(cx);
  const status = await runAndReport(tests, discovery, options, cx, signal);
  // A failed write is announced a moment later.
  await new Promise(setImmediate);
  return signal.aborted ? statusAfter(signal.reason) : status;
}

export function runTests(cx: ToolContext): Promise<ExitStatus> {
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
      return statusAfter(signal.reason);
    }
    const discovery = await discover(paths, cx, discoverySettings(options, cx));
    return runDiscovered(discovery, options, cx).finally(() => discovery.close());
  });
}
