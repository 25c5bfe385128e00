// `mirlit update`

import type { TargetPlugin } from "../passes/load/plugin.ts";
import { asksForCheck } from "../passes/semantics/options.ts";
import { suiteSettings } from "../runner/options.ts";
import { InputError } from "../support/diagnostics.ts";
import { interruptibly } from "../support/interruption.ts";
import { formatHelp, parseOptions } from "../support/options.ts";
import { toolChoice } from "../support/process/executables.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../support/tool.ts";
import type { FileResult } from "./apply.ts";
import { findCandidates } from "./candidates.ts";
import { changeSummary } from "./change-summary.ts";
import { filtersOn } from "./checks/filters.ts";
import { OPTIONS, type UpdateOptions } from "./options.ts";
import { Review } from "./review.ts";
import { type UpdateResult, updateFiles } from "./update-files.ts";

const USAGE = `Usage: mirlit update [options] PATH...

Rewrites the check lines of MIR and assembly tests from what llc prints. In a folder, it takes only generated tests.`;

function summary({ files, verdicts }: UpdateResult, { check, diff, verify }: UpdateOptions): string {
  const labels = {
    changed: check || diff ? "stale" : "updated",
    unchanged: "up to date",
    skipped: "skipped",
    unsupported: "unsupported",
    foreign: "left alone",
    failed: "failed",
  };
  const parts = Object.entries(labels).flatMap(([wanted, label]) => {
    const count = files.filter(({ status }) => status === wanted).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  const undecided = files.reduce((sum, file) => sum + (file.undecided ?? 0), 0);
  return [
    parts.join(", ") || "no generated test was found; name a file to generate its checks for the first time",
    undecided > 0 ? `; the checks of ${undecided} function(s) could not be made` : "",
    verify ? `\nSemantics: ${verdicts.SAME} same, ${verdicts.DIFFERENT} different, ${verdicts.UNKNOWN} unknown` : "",
    verdicts.proved > 0 ? `; ${verdicts.proved} proved` : "",
  ].join("");
}

const has = ({ files }: UpdateResult, wanted: FileResult["status"]): boolean =>
  files.some(({ status }) => status === wanted);

function exitStatus(result: UpdateResult, { check, verify }: UpdateOptions): ExitStatus {
  if (has(result, "failed") || (check && has(result, "changed"))) return 1;
  if (check && !has(result, "unchanged")) throw new InputError("--check could decide no test");
  if (verify && result.verdicts.SAME === 0) throw new InputError("--verify could decide no function");
  return 0;
}

export function update(cx: ToolContext, targets: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", 1, async () => {
    const { values, positionals: paths } = parseOptions(OPTIONS, cx.args);
    const verify = values.verify || asksForCheck(values);
    const options = { ...values, verify, filters: filtersOn(cx.args, values) };
    if (options.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (paths.length === 0) throw new InputError("name a test or a folder to update, or see 'mirlit update --help'");
    if (options.workers === 0) throw new InputError("--workers requires a positive integer, but found '0'");
    if (options.review && (options.check || options.diff))
      throw new InputError("--review goes with neither --check nor --diff");
    const interrupt = new AbortController();
    const review = options.review ? new Review(cx, interrupt) : undefined;
    const binary = options["llc-binary"];
    const settings = {
      ...suiteSettings(options, cx),
      ...(binary !== undefined && { llc: toolChoice("--llc-binary", binary, cx.cwd, cx.env.PATH) }),
      timeout: options.timeout,
    };
    const candidates = await findCandidates(paths, cx, settings, binary === undefined);
    const result = await interruptibly(
      cx,
      (signal) => updateFiles(candidates, { options, targets, review }, cx, signal),
      interrupt,
    );
    if (typeof result === "number") {
      if (result < 0) cx.stderr.write("interrupted: files that are not listed as updated are as they were\n");
      return result;
    }
    const missing = options.function.find((name) => !result.functionsSeen.has(name));
    if (missing !== undefined && !has(result, "failed") && !review?.hasQuit) {
      throw new InputError(`no test has a function '${missing}'`);
    }
    cx.stderr.write(`${changeSummary(result.files)}${summary(result, options)}\n`);
    return exitStatus(result, options);
  });
}
