// `mirlit update`

import { LIMITS } from "../passes/llc/limits.ts";
import type { TargetPlugin } from "../passes/load/plugin.ts";
import { SUITE_OPTIONS, suiteSettings, UPDATE_OPTIONS, updatePermissions } from "../runner/options.ts";
import { InputError } from "../support/diagnostics.ts";
import { interruptibly } from "../support/interruption.ts";
import { formatHelp, type OptionTable, type OptionValues, parseOptions } from "../support/options.ts";
import { toolChoice } from "../support/process/executables.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../support/tool.ts";
import { findCandidates } from "./candidates.ts";
import { Review } from "./review.ts";
import { type Tally, type UpdateRequest, updateFiles } from "./update-files.ts";

const USAGE = `Usage: mirlit update [options] PATH...

Rewrites the check lines of MIR tests from what llc prints. In a folder, it takes only generated tests.`;

const OPTIONS = {
  help: { kind: "flag", aliases: ["h"], help: "Show this" },
  check: { kind: "flag", help: "Change nothing, and exit with 1 if a file is stale or none could be checked" },
  diff: { kind: "flag", help: "Change nothing, and show what would change" },
  review: { kind: "flag", help: "Show each changed function, to accept or skip" },
  verify: { kind: "flag", help: "Refuse to update a file if llc changes what one of its functions computes" },
  function: { kind: "list", valueName: "NAME", help: "Update only this function" },
  "pin-end": { kind: "flag", help: "Also check that each function ends there; =false takes that out" },
  "reset-variable-names": { kind: "flag", help: "Number variables afresh, as LLVM's script does" },
  "print-fixed-stack": { kind: "flag", help: "Also check each function's fixedStack" },
  "update-only": { kind: "flag", aliases: ["u"], help: "Pass over files that are not generated" },
  "force-update": { kind: "flag", help: "Also update files that another script generated" },
  version: { kind: "integer", valueName: "N", help: "The format version to put in a new header" },
  ...UPDATE_OPTIONS,
  strict: { kind: "flag", help: "Leave a file with a warning as it is, and exit with 1" },
  verbose: { kind: "flag", aliases: ["v"], help: "Print each llc command" },
  workers: { kind: "integer", aliases: ["j"], joined: true, valueName: "N", help: "Work on this many files at a time" },
  timeout: {
    kind: "integer",
    valueName: "N",
    help: `End llc after this many seconds (${LIMITS.llcSeconds}; 0 for never)`,
  },
  "llc-binary": { kind: "string", valueName: "PATH", help: "Use this llc, and read no suite's config" },
  ...SUITE_OPTIONS,
  filecheck: { kind: "string" },
} as const satisfies OptionTable;

type Options = OptionValues<typeof OPTIONS>;

function requestOf(options: Options, targets: readonly TargetPlugin[]): UpdateRequest {
  if (options.workers === 0) throw new InputError("--workers requires a positive integer, but found '0'");
  if (options.review && (options.check || options.diff))
    throw new InputError("--review goes with neither --check nor --diff");
  return {
    ...updatePermissions(options),
    workers: options.workers,
    updateOnly: options["update-only"],
    forceUpdate: options["force-update"],
    functions: options.function,
    skipUnsupported: options["llc-binary"] === undefined,
    dryRun: options.check || options.diff,
    showDiff: options.diff,
    verifyOn: options.verify ? targets : undefined,
    strict: options.strict,
    verbose: options.verbose,
    pinEnd: options["pin-end"],
    resetVariableNames: options["reset-variable-names"],
    printFixedStack: options["print-fixed-stack"],
    version: options.version,
  };
}

function summary(tally: Tally, { dryRun, verifyOn }: UpdateRequest): string {
  const { changed, unchanged, skipped, unsupported, failed, undecided, verdicts } = tally;
  const counts = { [dryRun ? "stale" : "updated"]: changed, "up to date": unchanged, skipped, unsupported, failed };
  const parts = Object.entries(counts).flatMap(([label, { length }]) => (length > 0 ? `${length} ${label}` : []));
  return [
    parts.join(", ") || "no generated test was found; name a file to generate its checks for the first time",
    undecided > 0 ? `; the checks of ${undecided} function(s) could not be made` : "",
    verifyOn ? `\nSemantics: ${verdicts.SAME} same, ${verdicts.DIFFERENT} different, ${verdicts.UNKNOWN} unknown` : "",
  ].join("");
}

function exitStatus({ changed, unchanged, failed, verdicts }: Tally, { check, verify }: Options): ExitStatus {
  if (failed.length > 0 || (check && changed.length > 0)) return 1;
  if (check && unchanged.length === 0) throw new InputError("--check could decide no test");
  if (verify && verdicts.SAME === 0) throw new InputError("--verify could decide no function");
  return 0;
}

export function update(cx: ToolContext, targets: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", 1, async () => {
    const { values: options, positionals: paths } = parseOptions(OPTIONS, cx.args);
    if (options.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (paths.length === 0) throw new InputError("name a test or a folder to update, or see 'mirlit update --help'");
    const interrupt = new AbortController();
    const request = { ...requestOf(options, targets), review: options.review ? new Review(cx, interrupt) : undefined };
    const binary = options["llc-binary"];
    const settings = {
      ...suiteSettings(options, cx),
      ...(binary !== undefined && { llc: toolChoice("--llc-binary", binary, cx.cwd, cx.env.PATH) }),
      timeout: options.timeout,
    };
    const candidates = await findCandidates(paths, cx, settings, binary === undefined);
    const tally = await interruptibly(cx, (signal) => updateFiles(candidates, request, cx, signal), interrupt);
    if (typeof tally === "number") {
      if (tally < 0) cx.stderr.write("interrupted: files that are not listed as updated are as they were\n");
      return tally;
    }
    const missing = options.function.find((name) => !tally.functionsSeen.has(name));
    if (missing !== undefined && tally.failed.length === 0 && !request.review?.hasQuit) {
      throw new InputError(`no test has a function '${missing}'`);
    }
    cx.stderr.write(`${summary(tally, request)}\n`);
    return exitStatus(tally, options);
  });
}
