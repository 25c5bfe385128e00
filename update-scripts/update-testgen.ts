// `mirlit update-testgen`

import { dirname } from "node:path";
import { readReached } from "../passes/instruction-select-testgen/reached.ts";
import { GENERATED_TESTS, testsIn } from "../passes/llc/generated-tests.ts";
import { LIMITS } from "../passes/llc/limits.ts";
import { type Llc, withLlc } from "../passes/llc/llc.ts";
import { chooseSource } from "../passes/load/locate.ts";
import type { TargetPlugin } from "../passes/load/plugin.ts";
import { asksForCheck, chooseRunTools, RUN_OPTIONS } from "../passes/semantics/options.ts";
import { parseTriple } from "../passes/target/triple.ts";
import { targetsConfiguredFor } from "../runner/config/nearest.ts";
import { UPDATE_OPTIONS } from "../runner/options.ts";
import { type Diagnostic, InputError } from "../support/diagnostics.ts";
import { pathFrom } from "../support/files.ts";
import { formatHelp, type OptionTable, parseOptions } from "../support/options.ts";
import {
  TARGET_SOURCE_OPTIONS,
  type TargetSource,
  targetEnvironment,
  targetSettingsOf,
  targetSourceOf,
} from "../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../support/tool.ts";
import { emptyNotes, llcBanner, notePrinter } from "./proposal.ts";
import { releaseFinder } from "./release.ts";
import { sortArguments } from "./testgen/arguments.ts";
import { pathsOfPair } from "./testgen/record.ts";
import { readPair, regeneratePair } from "./testgen/regenerate.ts";
import { requireOneSame, unverified } from "./verification.ts";

const USAGE = `Usage: mirlit update-testgen [options] X-testgend.mir LLC TRIPLE [llc args]

Writes a test for each selection rule into X-selected.mir, with what LLC selects for it, and into
X-testgend.mir a check that the rules still give these tests. LLC is a path, or 'builtin'.`;

const OPTIONS = {
  help: { kind: "flag", aliases: ["h"], help: "Show this" },
  timeout: {
    kind: "integer",
    valueName: "N",
    help: `Take llc to hang after this many seconds on a batch of tests (${LIMITS.batchSeconds}; 0 for never)`,
  },
  verify: { kind: "flag", help: "Run the selected code, and write nothing if any computes a wrong value" },
  ...RUN_OPTIONS,
  ...UPDATE_OPTIONS,
  ...TARGET_SOURCE_OPTIONS,
} as const satisfies OptionTable;

/** Our own options come before TRIPLE, and llc's after it. Only `--verify` and the flags that accept a loss may be anywhere. */
function splitAfterTriple(args: readonly string[]): [readonly string[], readonly string[]] {
  const isOurs = (arg: string): boolean =>
    /^--(verify$|assembler=|emulator=)/.test(arg) || Object.hasOwn(UPDATE_OPTIONS, /^--?([^=]+)/.exec(arg)?.[1] ?? "");
  const rest = args.filter((arg) => !isOurs(arg));
  let positionals = 0;
  let index = 0;
  for (; index < rest.length && positionals < 3; index++) {
    const name = /^--?(.+)/.exec(rest[index])?.[1];
    if (name === undefined) positionals++;
    else if (Object.hasOwn(OPTIONS, name) && name !== "help" && name !== "verify") index++;
  }
  return [[...args.filter(isOurs), ...rest.slice(0, index)], rest.slice(index)];
}

/** The files must hold all that testgen needs, so a coverage file is spelled out. */
function withReached(args: readonly string[], cwd: string): string[] {
  return args.map((arg) =>
    arg.replace(
      /^(--?testgen-skip-reached=)(.*\.json)$/,
      (_, option: string, path: string) => option + [...readReached(path, cwd).keys()].join(),
    ),
  );
}

/** Asks llc for the data layout, unless mirlit knows the target or a layout is given. */
async function layoutArguments(
  llc: Llc,
  triple: string,
  given: readonly string[],
  { dataLayout }: TargetSource,
  plugins: readonly TargetPlugin[],
): Promise<string[]> {
  const isKnown = plugins.some(({ architectures }) => architectures.test(parseTriple(triple).architecture));
  const layout =
    isKnown || dataLayout || given.some((arg) => /^--?data-layout/.test(arg))
      ? undefined
      : await llc.dataLayout(triple);
  return layout ? [`-data-layout=${layout}`] : [];
}

export function updateTestgen(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", 1, async () => {
    const [own, forLlc] = splitAfterTriple(cx.args);
    const { source, recorded } = sortArguments(withReached(forLlc, cx.cwd));
    const { values: options, positionals } = parseOptions(OPTIONS, [...own, ...source]);
    if (options.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (positionals.length < 3) throw new InputError(`expected FILE LLC TRIPLE\n${USAGE}`);
    const [file, program, triple] = positionals;
    const names = file.endsWith("testgend.mir") ? pathsOfPair(file) : undefined;
    if (!names) throw new InputError(`the name '${file}' must end with '-testgend.mir'`);
    const old = readPair(names, cx.cwd);

    const folder = dirname(pathFrom(cx.cwd, file));
    const settings = { ...targetSettingsOf(cx.env), ...(await targetsConfiguredFor(folder, cx)) };
    const target = chooseSource(parseTriple(triple), settings, targetSourceOf(options, cx));
    const env = { ...cx.env, ...targetEnvironment(target) };
    const notes = emptyNotes();
    const warn = (warning: Diagnostic): void => void notes.warnings.push(warning);
    const llcOptions = { program, env, timeout: options.timeout, inputName: GENERATED_TESTS, warn };
    const runTools = options.verify || asksForCheck(options) ? chooseRunTools(options, cx) : undefined;
    const pair = await withLlc(cx, llcOptions, async (llc, signal) => {
      cx.stderr.write(llcBanner(llc.options.program));
      const args = [...recorded, ...(await layoutArguments(llc, triple, recorded, target, plugins))];
      return regeneratePair(
        old,
        { triple, args },
        llc,
        releaseFinder(warn),
        options,
        notes,
        runTools && { runTools, signal },
      );
    }).finally(() => notePrinter(cx)(notes));
    if (typeof pair === "number") {
      cx.stderr.write("interrupted: nothing was written\n");
      return pair;
    }
    if (runTools) {
      requireOneSame(notes);
      for (const warning of unverified(notes, names.selected)) cx.warn(warning);
      const count = (wanted: string): number => notes.verdicts.filter(({ kind }) => kind === wanted).length;
      cx.stderr.write(`Semantics: ${count("SAME")} same, 0 different, ${count("UNKNOWN")} unknown\n`);
    }
    const lines = pair.leftOut.map(({ name, reason }) => `left out: ${name}: ${reason}`);
    for (const role of ["selected", "testgend"] as const) {
      const isChanged = old[role].source.text !== pair[role];
      if (isChanged) old[role].replace(pair[role]);
      lines.push(`${isChanged ? "updated" : "up to date"}: ${names[role]}`);
    }
    cx.stdout.write(`${lines.join("\n")}\n${testsIn(pair.selected).length} tests, ${pair.leftOut.length} left out\n`);
    return 0;
  });
}
