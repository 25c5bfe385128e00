// The tests of update_llc_test_checks.py.
import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { loadPart } from "../../passes/load/parts.ts";
import type { TargetAssembly } from "../../passes/target/assembly.ts";
import { releaseHas } from "../../passes/target/releases.ts";
import { type Format, prefixesOfAll, type Reader } from "../checks/format.ts";
import { ASSEMBLY_SCRIPT, headerFor, optionValue } from "../checks/header.ts";
import { checksAmong } from "../checks/old-checks.ts";
import { withoutEscapes } from "../checks/patterns.ts";
import type { LlcRun } from "../checks/run-lines.ts";
import type { CallTarget } from "../checks/target.ts";
import type { TestUpdate } from "../proposal.ts";
import { type CutFunction, cutFunctions, cutSelectedDags, laidOutFor } from "./cut.ts";
import { evidenceOn, handWritten } from "./hand-written.ts";
import { outline } from "./outline.ts";
import type { AssemblyFunction } from "./patterns.ts";
import { rewriteAssembly } from "./rewrite.ts";
import { assemblyRuns, type EitherFunction } from "./with-mir.ts";

async function assemblyOf({ triple, source }: CallTarget, update: TestUpdate): Promise<TargetAssembly | undefined> {
  const plugin = update.targets.find(({ architectures }) => architectures.test(triple.architecture));
  const hooks = source.hooks === undefined ? undefined : await update.importHooks(source.hooks);
  const part = (await loadPart("assembly", plugin, hooks)) as TargetAssembly | undefined;
  return part && laidOutFor(triple, part);
}

function ofTarget(functions: ReadonlyMap<string, CutFunction>, target: TargetAssembly): Map<string, AssemblyFunction> {
  return new Map(Array.from(functions, ([name, fn]) => [name, { ...fn, name, target }]));
}

async function readerFor(run: LlcRun, call: CallTarget, update: TestUpdate): Promise<Reader<EitherFunction> | string> {
  if (run.program === "builtin") return "the built-in llc prints no assembly; pass --llc-binary=PATH";
  if (run.args.some((arg) => /^--?debug-only=isel$/.test(arg)))
    return ({ input }) => ofTarget(cutSelectedDags(input), {});
  if (run.args.some((arg) => /^--?stop-(?:after|before)(?:=|$)/.test(arg))) {
    const { name, text } = update.file.source;
    const release = await update.releaseOf(update.llc(run.program, name), run.args, text);
    return ({ stdout }) => (releaseHas(release, "assemblyScriptChecksMir") ? printedFunctions(stdout) : new Map());
  }
  const target = await assemblyOf(call, update);
  if (!target)
    return `mirlit does not know the assembly of '${call.triple.text}'; export 'assembly' from the target's hooks`;
  return ({ stdout }) => ofTarget(cutFunctions(stdout, target), target);
}

export const ASSEMBLY: Format<EitherFunction> = {
  script: ASSEMBLY_SCRIPT,
  runLineForm: (test, options) => ({
    takesCommandsBefore: true,
    tool: optionValue(test, ASSEMBLY_SCRIPT, options, "--tool"),
  }),
  readerFor,
  rewrite: rewriteAssembly,
  sortChecks(test, runs, options) {
    const [header, prefixes] = [headerFor(test, ASSEMBLY_SCRIPT, options), prefixesOfAll(runs)];
    const printing = assemblyRuns(runs);
    return outline(test, prefixes, header).map((section) => {
      if (section.kind === "unused") return { replaceable: section.entries, handWritten: [] };
      const checks = checksAmong(section.lines, prefixes);
      if (section.kind === "between") return { replaceable: [], handWritten: checks };
      const own = handWritten(section.lines, checks, evidenceOn(section.name, header, printing));
      const isOwnLabel = (pattern: string): boolean => withoutEscapes(pattern) === `${section.name}:`;
      const isKept = own.some(({ line }) => !line.isDisabled);
      return { replaceable: isKept ? [] : checks.filter(({ line }) => !line.isDisabled), handWritten: own, isOwnLabel };
    });
  },
};
