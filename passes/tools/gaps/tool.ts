// `mirlit gaps`: what the user's GlobalISel cannot compile yet.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../support/diagnostics.ts";
import { makeFolder, orInputError, pathFrom } from "../../../support/files.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../../support/options.ts";
import { inRunLine } from "../../../support/quote.ts";
import { TARGET_SOURCE_OPTIONS, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import { ALL_IR_OPERATIONS, type IrOperation } from "../../generate/ir-operations.ts";
import { splitLlcArguments } from "../../llc/arguments.ts";
import { inert } from "../../llc/generated-tests.ts";
import { LIMITS, timeLimitFor } from "../../llc/limits.ts";
import { withLlc } from "../../llc/llc.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { CxxEvaluator } from "../../rules/cxx/evaluator.ts";
import { optionsOf } from "../equiv/llc-call.ts";
import { hangOptions, optionalTarget, progressOn, subtargetWarnings } from "../own-llc.ts";
import { formatHtml } from "./html.ts";
import { changesSince, formatJson, formatText, isGap, type Report, readBaseline } from "./report.ts";
import { survey } from "./survey.ts";
import { type Pattern, targetIntrinsicCalls } from "./target-intrinsics.ts";

const OPTIONS = {
  llc: { kind: "string", valueName: "PATH", help: "The llc to ask, with the arguments after --" },
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  ...TARGET_SOURCE_OPTIONS,
  format: { kind: "string", choices: ["text", "json", "html"], help: "The default is text" },
  operation: {
    kind: "list",
    commas: true,
    valueName: "WORD,…",
    help: "Only operations with one of these words, such as sdiv or neon",
  },
  baseline: {
    kind: "string",
    valueName: "FILE",
    help: "List what has closed or opened since this JSON report, and fail if any has opened",
  },
  o: { kind: "string", valueName: "DIR", help: "Write a test for each gap here" },
  ...hangOptions(LIMITS.gapsSeconds),
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

const USAGE =
  "usage: mirlit gaps [options] --llc=PATH -mtriple=TRIPLE [-- llc args]\n\nLists the operations and types that GlobalISel gives up on, by cause.";

async function intrinsicsOf(target: LoadedTarget, llcArgs: readonly string[]): Promise<IrOperation[]> {
  const { mcpu: cpu, mattr } = optionsOf(llcArgs).options;
  const situation = { subtarget: target.subtarget({ cpu, features: mattr.join() }) };
  const evaluator = new CxxEvaluator(target.description.data.features, await target.part("conditions"));
  const isEnabled = ({ features }: Pattern): boolean =>
    features
      .map(({ code }) => evaluator.condition(code, situation))
      .every((outcome) => !outcome.known || outcome.value);
  const rules = await target.rules();
  return targetIntrinsicCalls(target.description, [...rules.all(), ...rules.skipped()], isEnabled);
}

/** A file that is there already may have been edited, so it stays. Gives the number of those. */
function writeTests({ triple, args, findings, opened }: Report, folder: string, timeout: number): number {
  const command = inRunLine(["llc", `-mtriple=${triple}`, ...args, "-global-isel", "-global-isel-abort=1"]).join(" ");
  const gaps = opened ?? findings.filter(isGap);
  const fresh = gaps.filter(({ name }) => !existsSync(join(folder, `${name}.ll`)));
  makeFolder(folder);
  for (const { name, outcome, reason, ir } of fresh) {
    const comment = inert(
      `This passes once the gap is closed. When it was found, GlobalISel ${outcome === "falls back" ? "fell back" : "failed"}: ${reason}`,
    );
    writeFileSync(
      join(folder, `${name}.ll`),
      `; RUN: ${outcome === "hangs" ? timeLimitFor(timeout) : ""}${command} %s -o /dev/null\n; ${comment}\n\n${ir}`,
    );
  }
  return gaps.length - fresh.length;
}

export function gaps(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit gaps", 1, async () => {
    const [own, args] = splitLlcArguments(cx.args);
    const { values, positionals } = parseOptions(OPTIONS, own);
    if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (positionals.length > 0) throw new InputError(`unexpected argument '${positionals[0]}'`);
    const { llc: program, mtriple: triple, timeout = LIMITS.gapsSeconds, format = "text", operation: words } = values;
    if (program === undefined || program === "builtin")
      throw new InputError("name one of LLVM's own llcs with --llc=PATH");
    if (triple === undefined) throw new InputError("name the target with -mtriple");
    const stop = args.find((arg) => /^--?(run-pass|start-|stop-|global-isel(=|$))/.test(arg));
    if (stop)
      throw new InputError(`llc must run its whole pipeline, with and without GlobalISel, so leave out '${stop}'`);
    const baseline = values.baseline === undefined ? undefined : readBaseline(values.baseline, cx.cwd, triple);

    const request = { plugins, triple, source: targetSourceOf(values, cx) };
    const target = await optionalTarget(cx, request, "the target's own intrinsics are not tried");
    const intrinsics = target ? await intrinsicsOf(target, args) : [];
    const hasWord = ({ label }: IrOperation, word: string): boolean =>
      `.${label.replace(/[^\w]+/g, ".")}.`.includes(`.${word}.`);
    const all = [...ALL_IR_OPERATIONS, ...intrinsics];
    const unknown = words.find((word) => !all.some((each) => hasWord(each, word)));
    if (unknown !== undefined) throw new InputError(`no operation has the word '${unknown}'`);
    const operations = all.filter((each) => words.length === 0 || words.some((word) => hasWord(each, word)));

    const memory = values.memory ?? LIMITS.megabytes;
    const options = { program, env: cx.env, timeout, memory, inputName: "<operations>", warn: subtargetWarnings(cx) };
    const progress = progressOn(cx, `Trying ${operations.length} operations`);
    const found = await withLlc(cx, options, (llc) =>
      survey(llc, [`-mtriple=${triple}`, ...args], operations, cx.warn),
    ).finally(() => progress?.stop());
    if (typeof found === "number") return found;
    const { findings, leftOut } = found;
    if (findings.length === 0)
      throw new InputError("llc compiles none of the operations, even without GlobalISel").withNote(leftOut[0].reason!);

    const report = { triple, args, findings, leftOut: leftOut.length, ...(baseline && changesSince(baseline, found)) };
    cx.stdout.write([...{ text: formatText, json: formatJson, html: formatHtml }[format as "text"](report)].join(""));
    const { o: folder } = values;
    const kept =
      folder === undefined
        ? 0
        : orInputError(`cannot write to '${folder}'`, () => writeTests(report, pathFrom(cx.cwd, folder), timeout));
    if (kept > 0) cx.stderr.write(`${kept} of the tests were in '${folder}' already, and are left as they are\n`);
    return report.opened?.length ? 1 : 0;
  });
}
