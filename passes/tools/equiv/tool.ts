// `mirlit equiv`
import { InputError, render } from "../../../support/diagnostics.ts";
import { decodeSource, readSource } from "../../../support/files.ts";
import { interruptibly } from "../../../support/interruption.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../../support/options.ts";
import type { SourceFile } from "../../../support/source.ts";
import { TARGET_SOURCE_OPTIONS } from "../../../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type ToolContext } from "../../../support/tool.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { DEFAULT_EFFORT } from "../../semantics/check.ts";
import { chooseRunTools, PROOF_OPTIONS, RUN_OPTIONS } from "../../semantics/options.ts";
import { chooseSolver, Solver } from "../../semantics/proof/solver.ts";
import { showVerdict } from "../../semantics/verdict.ts";
import { LLC_OPTIONS, type LlcOptions, UNLISTED_OPTIONS } from "../llc/options.ts";
import { compareFiles, type FileVerdict } from "./files.ts";

const USAGE = `Usage: mirlit equiv [-mtriple=TRIPLE] [options] BEFORE.mir AFTER.mir

Runs both versions of each function on many inputs, and says whether they compute the same. A file may be '-'.
Exits with 1 if a function differs, with 2 for bad input, and with 3 if no function could be decided.`;

const { mtriple, march, mcpu, mattr, help } = LLC_OPTIONS;
const { inputs: INPUTS, seed: SEED } = DEFAULT_EFFORT;
const OPTIONS = {
  mtriple,
  march,
  mcpu,
  mattr,
  "target-abi": LLC_OPTIONS["target-abi"],
  "fp-contract": { ...LLC_OPTIONS["fp-contract"], help: "With `fast`, products and sums may be fused" },
  ...TARGET_SOURCE_OPTIONS,
  ...PROOF_OPTIONS,
  llc: { kind: "string", valueName: "PATH", help: "Run selected functions, assembled by this llc" },
  emulator: RUN_OPTIONS.emulator,
  function: { kind: "list", commas: true, valueName: "NAME,…", help: "Compare only these functions" },
  inputs: { kind: "integer", valueName: "N", help: `Draw this many inputs for each function (${INPUTS})` },
  seed: { kind: "integer", valueName: "N", help: `Draw other inputs (${SEED})` },
  help,
} as const satisfies OptionTable;

const ALL_OPTIONS = { ...UNLISTED_OPTIONS, ...OPTIONS };
const BAD_INPUT = 2;
const NOTHING_DECIDED = 3;

export function equiv(cx: ToolContext, plugins: readonly TargetPlugin[]): Promise<ExitStatus> {
  return reportingErrors(cx, "mirlit", BAD_INPUT, async () => {
    const { values, positionals: paths } = parseOptions(ALL_OPTIONS, cx.args);
    if (values.help) return (cx.stdout.write(formatHelp(USAGE, OPTIONS)), 0);
    if (paths.length !== 2) throw new InputError("name two files, BEFORE and AFTER, or see 'mirlit equiv --help'");
    if (paths.every((path) => path === "-")) throw new InputError("only one file can come from stdin");
    if (values.inputs === 0) throw new InputError("-inputs requires a positive integer, but found '0'");
    const read = async (path: string): Promise<SourceFile> =>
      path === "-" ? decodeSource("<stdin>", await cx.readStdin()) : readSource(path, cx.cwd);
    const request = {
      before: await read(paths[0]),
      after: await read(paths[1]),
      options: values as unknown as LlcOptions,
      plugins,
      cwd: cx.cwd,
      env: cx.env,
      warn: cx.warn,
      effort: { inputs: values.inputs ?? INPUTS, seed: values.seed ?? SEED },
      functions: values.function.length > 0 ? values.function : undefined,
      tools: chooseRunTools({ assembler: values.llc, emulator: values.emulator }, cx, "--llc"),
    };
    const choice = chooseSolver(values, cx);
    const solver = choice && new Solver(choice, cx);
    const compare = async (signal?: AbortSignal) => compareFiles({ ...request, solver, signal });
    // Running code leaves files to clean up.
    const verdicts = await (values.llc === undefined ? compare() : interruptibly(cx, compare));
    return typeof verdicts === "number"
      ? verdicts
      : report(cx, verdicts, values.function).finally(() => solver?.close());
  });
}

/** Prints each verdict as it arrives. */
async function report(
  cx: ToolContext,
  verdicts: AsyncIterable<FileVerdict>,
  requested: readonly string[],
): Promise<ExitStatus> {
  const [seen, errors] = [new Set<string>(), new Set<InputError>()];
  let [status, unknown] = [0, 0];
  for await (const verdict of verdicts) {
    seen.add(verdict.name);
    if (verdict.kind === "UNKNOWN") unknown++;
    cx.stdout.write(`${showVerdict(verdict)}\n`);
    if (verdict.error && !errors.has(verdict.error)) cx.stderr.write(render(verdict.error.diagnostic, "mirlit"));
    if (verdict.error) errors.add(verdict.error);
    status = Math.max(status, verdict.error ? BAD_INPUT : Number(verdict.kind === "DIFFERENT"));
  }
  const missing = requested.find((name) => !seen.has(name));
  if (missing !== undefined) throw new InputError(`neither file has a function '${missing}'`);
  if (unknown === 0) return status;
  const decidedNothing = unknown === seen.size;
  const message = `${unknown} of ${seen.size} function(s) could not be decided`;
  cx.stderr.write(render({ severity: decidedNothing ? "error" : "note", message }, "mirlit"));
  return status || (decidedNothing ? NOTHING_DECIDED : 0);
}
