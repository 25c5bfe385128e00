// `mirlit llc`: reads MIR, runs built-in passes, and prints MIR.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { type Diagnostic, InputError, render, UnsupportedError } from "../../../support/diagnostics.ts";
import { decodeSource, orInputError, pathFrom, readSource } from "../../../support/files.ts";
import { formatHelp, type OptionTable, parseOptions } from "../../../support/options.ts";
import { VERSION } from "../../../support/package.ts";
import { closest } from "../../../support/suggest.ts";
import { targetSourceOf } from "../../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../../support/tool.ts";
import { withAbsoluteCache } from "../../load/cache.ts";
import { loadTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import { FatalError } from "../../mir/fatal.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { MirFile } from "../../mir/parse/module.ts";
import type { CodeModel } from "../../mir/pass.ts";
import { writeModule } from "../../mir/print/module.ts";
import { inRuns, type Write } from "../../mir/print/writer.ts";
import { BUILT_IN_VERSION } from "../../target/releases.ts";
import { functionAttributes, LLC_OPTIONS, type LlcOptions, UNLISTED_OPTIONS } from "./options.ts";
import { PASSES, type PassTable } from "./passes.ts";
import { type NamedPass, Pipeline } from "./pipeline.ts";
import { checkArguments, checkCodeModel, checkFeatures } from "./refusals.ts";
import { adviceOnInvalid, verifyOrCrash } from "./verifier-pass.ts";

type CommandLine = { readonly options: LlcOptions; readonly inputs: readonly string[] };

export async function llc(
  cx: ToolContext,
  plugins: readonly TargetPlugin[],
  table: PassTable = PASSES,
): Promise<ExitStatus> {
  try {
    checkArguments(cx.args);
    const { options, inputs } = await readCommandLine(cx.args, table);
    if (options.help) cx.stdout.write(await helpText(table));
    else if (options.version) cx.stdout.write(versionText(plugins));
    else await compile(cx, options, inputs, plugins, await loadPasses(passNames(options, table), table));
    return 0;
  } catch (error) {
    if (error instanceof InputError) cx.stderr.write(renderAsLlc(error.diagnostic));
    else if (error instanceof FatalError) {
      const notes = error.notes.map((note) => `note: ${note}\n`).join("");
      cx.stderr.write(`${error.report}LLVM ERROR: ${error.message}\n${notes}`);
    } else throw error;
    return error instanceof FatalError ? error.status : 1;
  }
}

async function compile(
  cx: ToolContext,
  options: LlcOptions,
  [input = "-", ...more]: readonly string[],
  plugins: readonly TargetPlugin[],
  passes: readonly NamedPass[],
): Promise<void> {
  if (more.length > 0) throw new InputError("Too many positional arguments specified! Give one input file.");
  if (/\.(ll|bc)$/.test(input) && !options.x) throw new InputError("run-pass is for .mir file only.");
  const file = new MirFile(input === "-" ? decodeSource("<stdin>", await cx.readStdin()) : readSource(input, cx.cwd));
  const target = await loadTarget({
    plugins,
    triple: options.mtriple || file.triple,
    march: options.march,
    source: targetSourceOf(options, cx),
    env: withAbsoluteCache(cx.env, cx.cwd),
    progress: cx.stderr,
    warn: cx.warn,
    onInputs: cx.env.MIRLIT_REPORT_INPUTS ? (paths) => cx.attach?.("inputs", paths) : undefined,
  });
  const plugin = plugins.find(({ name }) => name === target.name);
  if (options["code-model"]) checkCodeModel(target, plugin, options["code-model"] as CodeModel);
  await target.loadIntrinsics(file.intrinsicNames());
  const warned = new Set<string>();
  const onFunction = (fn: MachineFunction): void => {
    if (passes.length > 0) checkFeatures(fn, plugin);
    const problem = plugin?.problemWith?.(fn, options["target-abi"]);
    if (problem) throw new FatalError(problem, 1);
    for (const warning of fn.subtarget.warnings)
      if (!warned.has(warning) && warned.add(warning)) cx.stderr.write(`${warning}\n`);
    if (!options["no-verify-input"]) verifyOrCrash(fn, undefined, plugin ? undefined : adviceOnInvalid);
  };
  const module = file.read(target, await target.part("conventions"), {
    triple: options.mtriple,
    abi: options["target-abi"],
    attributes: functionAttributes(options),
    keepsCallSites: options["emit-call-site-info"],
    onFunction,
  });
  for (const [name, range] of module.unknownNames) {
    cx.warn({ severity: "warning", message: `unknown ${name} is carried through`, range });
  }
  await new Pipeline(cx, options, target, module, plugin).run(passes);
  if (options.o === "/dev/null" || options.o === "NUL") return;
  const settings = { simplify: options["simplify-mir"], hidesLocations: options["mir-debug-loc"] === false };
  const printTo = (take: Write): void => inRuns((write) => writeModule(module, settings, write), take);
  if (options.o === undefined || options.o === "-") printTo((text) => cx.stdout.write(text));
  else printToFile(options.o, cx.cwd, printTo);
}

function printToFile(path: string, cwd: string, printTo: (take: Write) => void): void {
  const failure = `cannot write '${path}'`;
  const file = orInputError(failure, () => openSync(pathFrom(cwd, path), "w"));
  try {
    printTo((text) => orInputError(failure, () => writeFileSync(file, text)));
  } finally {
    closeSync(file);
  }
}

/** Passes have options of their own. Loads only the passes that the arguments name, unless parsing then fails. */
async function readCommandLine(args: readonly string[], table: PassTable): Promise<CommandLine> {
  const parse = async (names: readonly string[]): Promise<CommandLine> => {
    const { values, positionals } = parseOptions(await acceptedOptions(names, table), args);
    return { options: values as LlcOptions, inputs: positionals };
  };
  const words = args.join().split(/[=,]/);
  return parse(Object.keys(table).filter((name) => words.includes(name))).catch(() => parse(Object.keys(table)));
}

/** Merged option tables, by the names of the passes. Merging again can take longer than a small test does. */
const accepted = new WeakMap<PassTable, Map<string, OptionTable>>();

async function acceptedOptions(names: readonly string[], table: PassTable): Promise<OptionTable> {
  const known = accepted.get(table) ?? new Map<string, OptionTable>();
  const options = known.get(names.join()) ?? { ...UNLISTED_OPTIONS, ...(await optionsOf(names, table)) };
  accepted.set(table, known.set(names.join(), options));
  return options;
}

async function optionsOf(names: readonly string[], table: PassTable): Promise<OptionTable> {
  return Object.assign({}, LLC_OPTIONS, ...(await loadPasses(names, table)).map(({ pass }) => pass.options));
}

function loadPasses(names: readonly string[], table: PassTable): Promise<NamedPass[]> {
  return Promise.all(names.map(async (name) => ({ name, pass: (await table[name]()).default })));
}

function passNames(options: LlcOptions, table: PassTable): string[] {
  const known = Object.keys(table);
  const choices = `The built-in passes are ${known.join(", ")}; 'none' runs no pass.`;
  if (options["run-pass"].length === 0) throw new UnsupportedError(`the built-in llc needs -run-pass. ${choices}`);
  const names = options["run-pass"].filter((name) => name !== "none");
  for (const name of names) {
    if (known.includes(name)) continue;
    const meant = closest(name, known);
    throw new InputError(`run-pass ${name} is not registered. ${meant ? `Did you mean '${meant}'?` : choices}`);
  }
  return names;
}

async function helpText(table: PassTable): Promise<string> {
  const names = Object.keys(table);
  const usage = `Usage: mirlit llc -run-pass=PASS [options] [FILE|-]\n\nPasses: ${names.join(", ")}`;
  return formatHelp(usage, await optionsOf(names, table));
}

function versionText(plugins: readonly TargetPlugin[]): string {
  const rows = plugins.map(
    ({ name, builtInTd }) => `    ${name.padEnd(8)} - ${builtInTd ? "built in" : "with -llvm-src"}\n`,
  );
  return `mirlit llc ${VERSION}, after LLVM version ${BUILT_IN_VERSION}\n\n  Registered Targets:\n${rows.join("")}`;
}

/** llc puts the severity before the place. */
function renderAsLlc({ notes = [], ...diagnostic }: Diagnostic): string {
  const { severity, range } = diagnostic;
  const text = render(diagnostic, severity === "note" ? undefined : "llc");
  return (range ? `${severity}: ${text.replace(`: ${severity}: `, ": ")}` : text) + notes.map(renderAsLlc).join("");
}
