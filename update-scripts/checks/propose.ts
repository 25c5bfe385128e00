// Runs a test's llc commands, and works out its new checks.

import { dirname } from "node:path";
import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { skippedRuleIn } from "../../passes/llc/skipped-rule.ts";
import { toolsWith } from "../../passes/semantics/options.ts";
import type { Release } from "../../passes/target/releases.ts";
import type { RunAgain } from "../../passes/tools/equiv/pipeline.ts";
import { prefixClash } from "../../runner/lint/prefixes.ts";
import { parseScript } from "../../runner/script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../../runner/script/paths.ts";
import { InputError } from "../../support/diagnostics.ts";
import { quote } from "../../support/quote.ts";
import { leftAlone, type Proposal, type TestUpdate } from "../proposal.ts";
import type { RunOutput } from "./blocks.ts";
import { refuseForbiddenLines, valuesOf } from "./forbidden.ts";
import { handWrittenIn } from "./hand-written.ts";
import { authorshipOf, headerFor, saysItIsGenerated } from "./header.ts";
import { type FinishedRun, recheck } from "./recheck.ts";
import { rewriteChecks } from "./rewrite.ts";
import { type FileCheckCall, type LlcRun, namesTarget, readRunLines } from "./run-lines.ts";

function refusal({ file, options }: TestUpdate): string | undefined {
  const authorship = authorshipOf(file.source.text);
  if (authorship === "forbidden") return "its first line says that it must not be generated";
  if (authorship === "other-script" && !options["force-update"])
    return "another script generated it (--force-update overrides this)";
  return authorship === "by-hand" && options["update-only"]
    ? "it is not generated, and --update-only is given"
    : undefined;
}

async function runLlc(run: LlcRun, update: TestUpdate): Promise<RunOutput & FinishedRun> {
  const { program, args, range } = run;
  const { source, path } = update.file;
  const llc = update.llc(program, source.name);
  const { cwd, env } = llc.options;
  const words = [...(program === "builtin" ? ["mirlit", "llc"] : [program]), ...args];
  update.trace(`${words.map(quote).join(" ")} < ${quote(source.name)}`);
  const result = await llc.run(args, source.text);
  const { stdout, stderr, failure, warnings } = result;
  if (failure) throw llc.error(`llc ${failure}`, result, range);
  if (warnings.some(skippedRuleIn)) {
    const advice = "give the rule a hook, or update with LLVM's llc";
    throw new InputError(`llc's output rests on a rule that mirlit cannot evaluate; ${advice}`, range);
  }
  if (update.options.verify) {
    const runAgain: RunAgain = async (others) => {
      const again = await llc.run(others, source.text);
      return { ...again, status: again.failure ? 1 : 0 };
    };
    const call = {
      args,
      cwd,
      env,
      stdout,
      tools: toolsWith(update.runTools, program),
      runAgain: program === "builtin" ? undefined : runAgain,
    };
    await (await import("./verify.ts")).requireSameMeaning(call, update);
  }
  const piped = run.mergesStderr ? stderr + stdout : stdout;
  const input = run.namesTest ? piped.replaceAll("<stdin>", () => path) : piped;
  return { ...run, input, cwd, env, functions: printedFunctions(stdout) };
}

export async function proposeChecks(update: TestUpdate): Promise<Proposal> {
  const { file, test, config } = update;
  const { source } = file;
  const reason = refusal(update);
  if (reason) return leftAlone(file, reason);
  file.requireUtf8();
  const script = parseScript(source);
  const { runs, others } = readRunLines(script, test, config);
  if (runs.length === 0) return leftAlone(file, "no RUN line has the form 'llc … | FileCheck …'");
  const untargeted = runs.find((run) => run.program !== "builtin" && !namesTarget(run, script));
  if (untargeted) return leftAlone(file, "neither this RUN line nor the module names a triple", untargeted.range);
  const clash = prefixClash(runs);
  if (clash) throw new InputError(clash.message, clash.range);

  for (const { keyword, range } of script.directives) {
    if (keyword !== "RUN:" || runs.some((run) => run.range === range)) continue;
    update.trace(`${source.name}:${source.lineAt(range.start).number}: no checks are generated for this RUN line`);
  }
  const temporaries = dirname(temporaryBase(test));
  if (runs.some(({ args }) => args.some((arg) => arg.includes(temporaries)))) makeTemporaryFolder(test);

  const outputs: (RunOutput & FinishedRun)[] = [];
  for (const run of runs) outputs.push(await runLlc(run, update));
  const release = await update.releaseOf(update.llc(runs[0].program, source.name), runs[0].args, source.text);
  return proposalFrom(outputs, others, release, update);
}

function proposalFrom(
  runs: readonly (RunOutput & FinishedRun)[],
  others: readonly FileCheckCall[],
  release: Release,
  { file, options }: TestUpdate,
): Proposal {
  const { source } = file;
  const isGuarded = saysItIsGenerated(source.text) && !options["drop-hand-written"];
  const prefixes = new Set(runs.flatMap((run) => run.prefixes));
  const givenVariables = runs.flatMap((run) => valuesOf(/^--?D=?/, run)).map((text) => text.split("=")[0]);
  const guarded = (): Set<number> =>
    isGuarded ? handWrittenIn(source, prefixes, { ...headerFor(source, options, release), givenVariables }) : new Set();
  const hasCode = runs.some(({ functions }) => [...functions.values()].some(({ body }) => body.length > 0));
  const edits = hasCode
    ? rewriteChecks(source, runs, { ...options, release, otherCalls: others, givenVariables })
    : leftAlone(file, "llc printed no MIR function that has code", runs[0].range).edits;
  return {
    file,
    edits,
    async recheck(chosen) {
      if (isGuarded) await refuseForbiddenLines(chosen, [...runs, ...others], prefixes);
      return recheck(chosen, runs, guarded);
    },
  };
}
