// `mirlit fuzz`: finds crashes, hangs, invalid code and miscompiles in an llc's GlobalISel, and writes a test for each.
import { InputError } from "../../../support/diagnostics.ts";
import { makeFolder, orInputError, pathFrom } from "../../../support/files.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../../support/options.ts";
import { now } from "../../../support/process/system.ts";
import { TARGET_SOURCE_OPTIONS, targetEnvironment, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import type { RandomMachine } from "../../generate/function.ts";
import { splitLlcArguments, withJoinedValues } from "../../llc/arguments.ts";
import { LIMITS } from "../../llc/limits.ts";
import { type Llc, withLlc } from "../../llc/llc.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { chooseRunTools, RUN_OPTIONS, toolsWith } from "../../semantics/options.ts";
import { withComparer } from "../equiv/generated.ts";
import { hangOptions, optionalTarget, subtargetWarnings } from "../own-llc.ts";
import { Examiner } from "./examiner.ts";
import { machineOf } from "./pipelines.ts";
import { FuzzRun } from "./run.ts";

const DEFAULT_SECONDS = 60;

const OPTIONS = {
  llc: { kind: "string", valueName: "PATH", help: "The llc to test, with the arguments after --, or `builtin`" },
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  o: { kind: "string", valueName: "DIR", help: "Write a test for each fault here" },
  seed: { kind: "integer", valueName: "N", help: "Draw other functions (1)" },
  count: { kind: "integer", valueName: "N", help: "Stop after this many functions" },
  time: { kind: "integer", valueName: "SECONDS", help: `Stop after this long (${DEFAULT_SECONDS}, without --count)` },
  reduce: { kind: "string", valueName: "FILE", help: "Reduce this failing .mir or .ll file instead" },
  ...hangOptions(LIMITS.fuzzSeconds),
  ...TARGET_SOURCE_OPTIONS,
  ...RUN_OPTIONS,
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

const USAGE = `usage: mirlit fuzz [options] --llc=PATH -mtriple=TRIPLE -o DIR [-- llc args]

Sends random functions through llc's GlobalISel, and writes a small failing test for each distinct fault.
Exits with 1 if there is any, and with 2 for bad input.`;

const [FOUND, BAD_INPUT] = [1, 2];

function builtInMachine(plugins: readonly TargetPlugin[], architecture: string): RandomMachine {
  const machine = plugins.find(({ architectures }) => architectures.test(architecture))?.randomMachine?.(architecture);
  if (!machine) throw new InputError(`the built-in llc cannot be fuzzed for ${architecture}`);
  return machine;
}

export function fuzz(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit fuzz", BAD_INPUT, async () => {
    const start = now();
    const [own, given] = splitLlcArguments(cx.args);
    const { values, positionals } = parseOptions(OPTIONS, own);
    if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (positionals.length > 0) throw new InputError(`unexpected argument '${positionals[0]}'`);
    const { llc: program, mtriple: triple, o: folder, count, memory = LIMITS.megabytes } = values;
    if (program === undefined) throw new InputError("name the llc with --llc=PATH");
    if (triple === undefined) throw new InputError("name the target with -mtriple");
    if (!folder) throw new InputError("name a folder for the tests with -o DIR");
    for (const name of ["count", "time", "timeout"] as const)
      if (values[name] === 0) throw new InputError(`--${name} requires a positive integer, but found '0'`);
    orInputError(`cannot write to '${folder}'`, () => makeFolder(pathFrom(cx.cwd, folder)));

    const lost = "only crashes, hangs and invalid code are sought";
    const target = await optionalTarget(cx, { plugins, triple, source: targetSourceOf(values, cx) }, lost);
    const env = { ...cx.env, ...(target && targetEnvironment(target.source)) };
    const args = [`-mtriple=${triple}`, ...withJoinedValues(given)];
    const seconds = values.time ?? (count === undefined ? DEFAULT_SECONDS : Infinity);
    const isTimeUp = (): boolean => now() - start > 1000 * seconds;
    const search = { target, seed: values.seed ?? 1, count: count ?? Infinity, isTimeUp };
    const timeout = values.timeout ?? (program === "builtin" ? LIMITS.builtInFuzzSeconds : LIMITS.fuzzSeconds);
    const options = { program, env, timeout, memory, inputName: "<functions>", warn: subtargetWarnings(cx) };
    const [architecture, tools] = [triple.split("-")[0], chooseRunTools(values, cx)];
    const machineFor = async (llc: Llc) =>
      program === "builtin" ? builtInMachine(plugins, architecture) : machineOf(llc, args);

    const result = await withLlc(cx, options, (llc, interrupt) => {
      const comparing = { args, cwd: cx.cwd, env, tools: toolsWith(tools, llc.options.program) };
      return withComparer(comparing, interrupt, async (compare) => {
        const [examiner, machine] = [new Examiner(llc, target && compare), await machineFor(llc)];
        const run = new FuzzRun({
          cx,
          folder: folder.replace(/(?<=.)\/+$/, ""),
          architecture,
          args,
          examiner,
          machine,
          interrupt,
        });
        await (values.reduce === undefined ? run.search(search) : run.reduce(values.reduce)).finally(() => run.close());
        return run.faults.all;
      });
    });
    return typeof result === "number" ? result : result.length > 0 ? FOUND : 0;
  });
}
