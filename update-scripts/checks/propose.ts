// Runs a test's llc commands, and works out its new checks.
import { dirname } from "node:path";
import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { skippedRuleIn } from "../../passes/llc/skipped-rule.ts";
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import { prefixClash } from "../../runner/lint/prefixes.ts";
import { parseScript } from "../../runner/script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../../runner/script/paths.ts";
import { quote } from "../../runner/script/quote.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Candidate } from "../candidates.ts";
import type { Notes, Proposal, ProposalServices } from "../proposal.ts";
import type { StoredFile } from "../stored-file.ts";
import type { RunOutput } from "./blocks.ts";
import { refuseForbiddenLines, valuesOf } from "./forbidden.ts";
import { handWrittenIn } from "./hand-written.ts";
import { headerFor, saysItIsGenerated } from "./header.ts";
import { type FinishedRun, judge } from "./judge.ts";
import { type RewriteOptions, rewriteChecks } from "./rewrite.ts";
import { type LlcRun, namesTarget, readRunLines } from "./run-lines.ts";

export interface ProposalOptions extends RewriteOptions {
  /** Empty for all. */
  readonly functions?: readonly string[];
  /** Present under `--verify`: the targets that say what their opcodes mean. */
  readonly verifyOn?: readonly TargetPlugin[];
}

export function leftAlone(file: StoredFile, reason: string, range: SourceRange = file.source.range(0)): Proposal {
  const { text } = file.source;
  const warning: Diagnostic = { severity: "warning", message: `not updated: ${reason}`, range };
  return { file, edits: [{ before: text, after: text, warnings: [warning] }] };
}

async function runLlc(
  run: LlcRun,
  { source, path }: StoredFile,
  { test, config }: Candidate,
  options: ProposalOptions,
  services: ProposalServices,
  notes: Notes,
): Promise<RunOutput & FinishedRun> {
  const { program, args, range } = run;
  const [cwd, env] = [dirname(test.sourcePath), config.environment];
  const warn = (warning: Diagnostic): void => void notes.warnings.push(warning);
  const llc = services.llc({ program, cwd, env, timeout: config.timeout, inputName: source.name, warn });
  const words = [...(program === "builtin" ? ["mirlit", "llc"] : [program]), ...args];
  services.trace(`${words.map(quote).join(" ")} < ${quote(source.name)}`);
  const result = await llc.run(args, source.text);
  const { stdout, stderr, failure, warnings } = result;
  if (failure) throw llc.error(`llc ${failure}`, result, range);
  if (warnings.some(skippedRuleIn)) {
    const advice = "give the rule a hook, or update with LLVM's llc";
    throw new InputError(`llc's output rests on a rule that mirlit cannot evaluate; ${advice}`, range);
  }
  if (options.verifyOn) {
    const { requireSameMeaning } = await import("./verify.ts");
    await requireSameMeaning(
      { args, cwd, env, stdin: source, stdout, plugins: options.verifyOn },
      options.functions ?? [],
      notes,
      services.trace,
    );
  }
  const piped = run.mergesStderr ? stderr + stdout : stdout;
  const input = run.namesTest ? piped.replaceAll("<stdin>", () => path) : piped;
  return { ...run, input, cwd, env, functions: printedFunctions(stdout) };
}

export async function proposeChecks(
  file: StoredFile,
  candidate: Candidate,
  options: ProposalOptions,
  services: ProposalServices,
  notes: Notes,
): Promise<Proposal> {
  const { test, config } = candidate;
  const { source } = file;
  const script = parseScript(source);
  const { runs, others } = readRunLines(script, test, config);
  if (runs.length === 0) return leftAlone(file, "no RUN line has the form 'llc … | FileCheck …'");
  const untargeted = runs.find((run) => run.program !== "builtin" && !namesTarget(run, script));
  if (untargeted) return leftAlone(file, "neither this RUN line nor the module names a triple", untargeted.range);
  const clash = prefixClash(runs);
  if (clash) throw new InputError(clash.message, clash.range);

  for (const { keyword, range } of script.directives) {
    if (keyword !== "RUN:" || runs.some((run) => run.range === range)) continue;
    services.trace(`${source.name}:${source.lineAt(range.start).number}: no checks are generated for this RUN line`);
  }
  const temporaries = dirname(temporaryBase(test));
  if (runs.some(({ args }) => args.some((arg) => arg.includes(temporaries)))) makeTemporaryFolder(test);

  const outputs: (RunOutput & FinishedRun)[] = [];
  for (const run of runs) outputs.push(await runLlc(run, file, candidate, options, services, notes));
  const isGuarded = saysItIsGenerated(source.text) && !options.dropHandWritten;
  const prefixes = new Set(runs.flatMap((run) => run.prefixes));
  const givenVariables = runs.flatMap((run) => valuesOf(/^--?D=?/, run)).map((text) => text.split("=")[0]);
  const guarded = (): Set<number> =>
    isGuarded ? handWrittenIn(source, prefixes, { ...headerFor(source, options), givenVariables }) : new Set();
  const hasCode = outputs.some(({ functions }) => [...functions.values()].some(({ body }) => body.length > 0));
  const edits = hasCode
    ? rewriteChecks(source, outputs, { ...options, otherCalls: others, givenVariables })
    : leftAlone(file, "llc printed no MIR function that has code", runs[0].range).edits;
  return {
    file,
    edits,
    async judge(chosen) {
      if (isGuarded) await refuseForbiddenLines(chosen, [...runs, ...others], prefixes);
      return judge(chosen, outputs, guarded);
    },
  };
}
