// Works out a test's new checks, in whichever format it has.

import { dirname } from "node:path";
import { prefixClash } from "../runner/lint/prefixes.ts";
import { parseScript } from "../runner/script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../runner/script/paths.ts";
import { InputError } from "../support/diagnostics.ts";
import { refuseForbiddenLines, valuesOf } from "./checks/forbidden.ts";
import { type Format, type Printed, prefixesOfAll, type Reader, type RewriteOptions } from "./checks/format.ts";
import { authorshipOf, optionValue, saysItIsGenerated } from "./checks/header.ts";
import { recheck } from "./checks/recheck.ts";
import { type LlcRun, readRunLines } from "./checks/run-lines.ts";
import { targetOf } from "./checks/target.ts";
import { formatOf } from "./formats.ts";
import { leftAlone, type Proposal, type TestUpdate } from "./proposal.ts";
import { type ReadRun, runLlc } from "./run-llc.ts";

function refusal({ file, options }: TestUpdate): string | undefined {
  const authorship = authorshipOf(file.source.text);
  if (authorship === "forbidden") return "its first line says that it must not be generated";
  return authorship === "by-hand" && options["update-only"]
    ? "it is not generated, and --update-only is given"
    : undefined;
}

async function readerFor(run: LlcRun, format: Format, update: TestUpdate): Promise<Reader<Printed> | string> {
  const { file, test, config, options } = update;
  const defaultMarch = optionValue(file.source, format.script, options, "--default-march");
  const target = targetOf(
    run.args,
    file.source.text,
    { cwd: dirname(test.sourcePath), env: config.environment },
    defaultMarch,
  );
  if (!target.isNamed && run.program !== "builtin") return "neither this RUN line nor the module names a triple";
  return format.readerFor(run, target, update);
}

/** RUN lines run side by side, unless one may read a file that another writes. The first to fail is the one reported. */
async function runAll(
  runs: readonly LlcRun[],
  readers: readonly Reader<Printed>[],
  update: TestUpdate,
): Promise<ReadRun[]> {
  const temporaries = dirname(temporaryBase(update.test));
  const writes = runs.some((run) =>
    [run, ...run.commandsBefore].some(({ args }) => args.some((arg) => arg.includes(temporaries))),
  );
  if (writes) makeTemporaryFolder(update.test);
  const pending: Promise<ReadRun>[] = [];
  for (const [index, run] of runs.entries()) {
    pending.push(update.inTurn(() => runLlc(run, readers[index], update)));
    if (writes || update.options.verify) await pending.at(-1);
  }
  await Promise.allSettled(pending);
  return Promise.all(pending);
}

export async function proposeChecks(update: TestUpdate): Promise<Proposal> {
  const { file, test, config, options } = update;
  const { source } = file;
  const reason = refusal(update);
  if (reason) return leftAlone(file, reason);
  file.requireUtf8();
  const script = parseScript(source);
  const format = formatOf(source, options, (form) => readRunLines(script, test, config, form).runs);
  const { runs, others } = readRunLines(script, test, config, format.runLineForm(source, options));
  if (runs.length === 0) return leftAlone(file, "no RUN line has the form 'llc … | FileCheck …'");
  const readers: Reader<Printed>[] = [];
  for (const run of runs) {
    const reader = await readerFor(run, format, update);
    if (typeof reader === "string") return leftAlone(file, reader, run.range);
    readers.push(reader);
  }
  const clash = prefixClash(runs);
  if (clash) throw new InputError(clash.message, clash.range);

  for (const { keyword, range } of script.directives) {
    if (keyword !== "RUN:" || runs.some((run) => run.range === range)) continue;
    update.trace(`${source.name}:${source.lineAt(range.start).number}: no checks are generated for this RUN line`);
  }
  const outputs = await runAll(runs, readers, update);
  const release = await update.releaseOf(update.llc(runs[0].program, source.name), runs[0].args, source.text);
  const givenVariables = runs.flatMap((run) => valuesOf(/^--?D=?/, run)).map((text) => text.split("=")[0]);
  return proposalFrom(outputs, format, { ...options, release, otherCalls: others, givenVariables }, update);
}

function proposalFrom(
  runs: readonly ReadRun[],
  format: Format,
  options: RewriteOptions,
  { file }: TestUpdate,
): Proposal {
  const { source } = file;
  const isGuarded = saysItIsGenerated(source.text) && !options["drop-hand-written"];
  function guardedLines(): Set<number> {
    const checks = isGuarded ? format.sortChecks(source, runs, options).flatMap(({ handWritten }) => handWritten) : [];
    return new Set(checks.map(({ line }) => source.lineNumberAt(line.range.start)));
  }
  const hasCode = runs.some(({ functions }) => [...functions.values()].some(({ body }) => body.length > 0));
  const edits = hasCode
    ? format.rewrite(source, runs, options)
    : leftAlone(file, `llc printed no ${format.script.format} function that has code`, runs[0].range).edits;
  return {
    file,
    edits,
    async recheck(chosen) {
      if (isGuarded) await refuseForbiddenLines(chosen, [...runs, ...(options.otherCalls ?? [])], prefixesOfAll(runs));
      return recheck(chosen, runs, guardedLines);
    },
  };
}
