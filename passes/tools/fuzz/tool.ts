// `mirlit fuzz`: finds crashes, hangs, invalid code and miscompiles in an llc's GlobalISel, and writes a test for each.
import { readdirSync } from "node:fs";
import { InputError } from "../../../support/diagnostics.ts";
import { makeFolder, orInputError, pathFrom, readSource } from "../../../support/files.ts";
import { formatHelp, type OptionTable, type OptionValues, parseOptions } from "../../../support/options.ts";
import { now } from "../../../support/process/system.ts";
import { Progress } from "../../../support/progress.ts";
import { TARGET_SOURCE_OPTIONS, targetEnvironment, targetSourceOf } from "../../../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import { Dice } from "../../generate/dice.ts";
import { splitLlcArguments } from "../../llc/arguments.ts";
import { MEMORY_OPTION } from "../../llc/limits.ts";
import { type Llc, withLlc } from "../../llc/llc.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { chooseRunTools, RUN_OPTIONS, toolsWith } from "../../semantics/options.ts";
import { type Comparer, withComparer } from "../equiv/generated.ts";
import { optionsOf } from "../equiv/llc-call.ts";
import { functionAttributes } from "../llc/options.ts";
import { optionalTarget, subtargetWarnings } from "../own-llc.ts";
import { generatorFor } from "../rules/verdicts.ts";
import { Aims } from "./aim.ts";
import { runCampaign, Tally } from "./campaign.ts";
import { Examiner } from "./examiner.ts";
import { Faults, PATIENCE } from "./faults.ts";
import { failuresIn } from "./given-file.ts";
import { instructionsOf } from "./lines.ts";
import { machineOf, pipelinesOf } from "./pipelines.ts";
import { counted, summaryOf } from "./summary.ts";
import { headline, MARK, writeTest } from "./test-file.ts";

const DEFAULT_SECONDS = 60;
/** For a batch. The built-in llc is slower until V8 has compiled it. */
const [TIMEOUT, BUILT_IN_TIMEOUT] = [1, 10];

const OPTIONS = {
  llc: { kind: "string", valueName: "PATH", help: "The llc to test, with the arguments after --, or `builtin`" },
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target" },
  o: { kind: "string", valueName: "DIR", help: "Write a test for each fault here" },
  seed: { kind: "integer", valueName: "N", help: "Draw other functions (1)" },
  count: { kind: "integer", valueName: "N", help: "Stop after this many functions" },
  time: { kind: "integer", valueName: "SECONDS", help: `Stop after this long (${DEFAULT_SECONDS}, without --count)` },
  reduce: { kind: "string", valueName: "FILE", help: "Reduce this failing .mir or .ll file instead" },
  timeout: { kind: "integer", valueName: "N", help: `Take llc to hang after this many seconds (${TIMEOUT})` },
  memory: MEMORY_OPTION,
  ...TARGET_SOURCE_OPTIONS,
  ...RUN_OPTIONS,
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
} as const satisfies OptionTable;

const USAGE = `usage: mirlit fuzz [options] --llc=PATH -mtriple=TRIPLE -o DIR [-- llc args]

Sends random functions through llc's GlobalISel, and writes a small failing test for each distinct fault.
Exits with 1 if there is any, and with 2 for bad input.`;

const [FOUND, BAD_INPUT] = [1, 2];

interface Request {
  readonly cx: ToolContext;
  readonly values: OptionValues<typeof OPTIONS>;
  readonly folder: string;
  readonly triple: string;
  /** llc's, from `-mtriple` on. */
  readonly args: readonly string[];
  readonly target: LoadedTarget | undefined;
  readonly plugins: readonly TargetPlugin[];
  readonly isTimeUp: () => boolean;
}

async function seekFaults(request: Request, llc: Llc, compare: Comparer | undefined, interrupt: AbortSignal) {
  const { cx, values, folder, triple, args, target, plugins, isTimeUp } = request;
  const [isBuiltIn, architecture] = [llc.options.program === "builtin", triple.split("-")[0]];
  const pipelines = await pipelinesOf(llc, args);
  const plugin = plugins.find(({ architectures }) => architectures.test(architecture));
  const machine = isBuiltIn ? plugin?.randomMachine?.(architecture) : await machineOf(llc, args);
  if (isBuiltIn && !machine) throw new InputError(`the built-in llc cannot be fuzzed for ${architecture}`);

  const [examiner, tally] = [new Examiner(llc, compare), new Tally()];
  const progress = cx.host?.stderr.isTTY ? new Progress(cx.host.stderr, "Starting") : undefined;
  const say = (line: string): void => (progress?.clear(), cx.stdout.write(`${line}\n`));
  const show = (doing: string): void =>
    progress?.show(`${counted(tally.total, "function")}, ${counted(faults.all.length, "fault")}${doing}`);
  const hangLimit = PATIENCE * llc.options.timeout!;
  const faults: Faults = new Faults({
    examiner,
    machine,
    interrupt,
    onReducing: (failure) =>
      show(
        `; reducing one in ${failure.symptom.pass}, now ${counted(instructionsOf(failure.sample).length, "instruction")}`,
      ),
    write(failure, isReduced) {
      const path = writeTest(failure, isReduced, { folder, cwd: cx.cwd, architecture, isBuiltIn, hangLimit });
      say(`${path}: ${headline(failure)}\n  ${failure.symptom.detail.replaceAll("\n", "\n  ")}`);
      return path;
    },
  });
  const read = (path: string) => ({ file: readSource(path, cx.cwd), architecture, args, examiner, tally: new Tally() });

  async function reduceFile(path: string): Promise<void> {
    const { failures, gaveUp } = await failuresIn(read(path));
    for (const failure of failures) if (!faults.isKnown(failure)) await faults.add(failure);
    if (faults.all.length > 0) return;
    const error = new InputError(`no function of '${path}' shows a fault when it is compiled alone`);
    const advice = `${gaveUp.join(" and ")} gave up, which is no fault; to reduce that, add '-- -global-isel-abort=1'`;
    throw gaveUp.length > 0 ? error.withNote(advice) : error;
  }

  /** Those of an earlier run count as found, unless they have been fixed. */
  async function recallTests(): Promise<void> {
    const names = readdirSync(pathFrom(cx.cwd, folder)).filter(
      (name) => name.startsWith(architecture) && /\.(mir|ll)$/.test(name),
    );
    for (const path of names.sort().map((name) => `${folder.replace(/\/+$/, "")}/${name}`)) {
      const given = read(path);
      const [failure] = given.file.text.includes(MARK) ? (await failuresIn(given)).failures : [];
      if (!failure) continue;
      faults.remember({ ...failure, path });
      say(`${path}: ${headline(failure)}, as before`);
    }
  }

  async function fuzzTarget(): Promise<void> {
    const { options } = optionsOf(args);
    const [dice, variesFeatures] = [new Dice(values.seed ?? 1), !options.mcpu && options.mattr.length === 0];
    const settings = {
      attributes: functionAttributes(options),
      setsFeatures: variesFeatures,
      names: "stable",
    } as const;
    const aims = target && machine && new Aims((await generatorFor(target, settings)).generator, dice);
    const campaign = {
      dice,
      pipelines,
      machine,
      aims,
      compilesIr: !isBuiltIn,
      variesFeatures,
      examiner,
      faults,
      tally,
    };
    await recallTests();
    try {
      await runCampaign({ ...campaign, count: values.count ?? Infinity, isTimeUp, onRound: () => show("") });
    } finally {
      say([...summaryOf(tally, aims), `Faults: ${faults.all.length}`].join("\n"));
    }
    if (tally.functions.compiled + faults.all.length === 0)
      throw new InputError("llc compiled no function, so nothing was checked");
  }

  try {
    await (values.reduce === undefined ? fuzzTarget() : reduceFile(values.reduce));
    return { status: faults.all.length > 0 ? FOUND : 0 };
  } finally {
    progress?.stop();
  }
}

export function fuzz(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit fuzz", BAD_INPUT, async () => {
    const start = now();
    const [own, given] = splitLlcArguments(cx.args);
    const { values, positionals } = parseOptions(OPTIONS, own);
    if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (positionals.length > 0) throw new InputError(`unexpected argument '${positionals[0]}'`);
    const { llc: program, mtriple: triple, o: folder, count, memory = MEMORY_OPTION.initial } = values;
    if (program === undefined) throw new InputError("name the llc with --llc=PATH");
    if (triple === undefined) throw new InputError("name the target with -mtriple");
    if (!folder) throw new InputError("name a folder for the tests with -o DIR");
    for (const name of ["count", "time", "timeout"] as const)
      if (values[name] === 0) throw new InputError(`--${name} requires a positive integer, but found '0'`);
    orInputError(`cannot write to '${folder}'`, () => makeFolder(pathFrom(cx.cwd, folder)));

    const lost = "only crashes, hangs and invalid code are sought";
    const target = await optionalTarget(cx, { plugins, triple, source: targetSourceOf(values, cx) }, lost);
    const env = { ...cx.env, ...(target && targetEnvironment(target.source)) };
    const args = [`-mtriple=${triple}`, ...given];
    const seconds = values.time ?? (count === undefined ? DEFAULT_SECONDS : Infinity);
    const request = {
      cx,
      values,
      folder,
      triple,
      args,
      target,
      plugins,
      isTimeUp: () => now() - start > 1000 * seconds,
    };
    const timeout = values.timeout ?? (program === "builtin" ? BUILT_IN_TIMEOUT : TIMEOUT);
    const options = { program, env, timeout, memory, inputName: "<functions>", warn: subtargetWarnings(cx) };
    const tools = chooseRunTools(values, cx);
    const result = await withLlc(cx, options, (llc, signal) =>
      withComparer({ args, cwd: cx.cwd, env, tools: toolsWith(tools, llc.options.program) }, signal, (compare) =>
        seekFaults(request, llc, target && compare, signal),
      ),
    );
    return typeof result === "number" ? result : result.status;
  });
}
