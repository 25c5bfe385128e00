// Runs a RUN line up to its FileCheck.

import { basename } from "node:path";
import type { Llc } from "../passes/llc/llc.ts";
import { skippedRuleIn } from "../passes/llc/skipped-rule.ts";
import { toolsWith } from "../passes/semantics/options.ts";
import type { RunAgain } from "../passes/tools/equiv/pipeline.ts";
import { InputError } from "../support/diagnostics.ts";
import { orInputError, readBytes } from "../support/files.ts";
import { quote } from "../support/quote.ts";
import { SourceFile } from "../support/source.ts";
import type { Printed, Reader } from "./checks/format.ts";
import type { RunOutput } from "./checks/prefixes.ts";
import type { FinishedRun } from "./checks/recheck.ts";
import type { InputCommand, LlcRun } from "./checks/run-lines.ts";
import type { TestUpdate } from "./proposal.ts";
import type { StoredFile } from "./stored-file.ts";

export type ReadRun = RunOutput<Printed> & FinishedRun;

function shown({ program, args }: InputCommand): string {
  return [...(program === "builtin" ? ["mirlit", "llc"] : [program]), ...args].map(quote).join(" ");
}

/** The commands get llc's folder, variables and time limit. What passes between them may be bitcode. */
async function outputOf({ commandsBefore, range }: LlcRun, llc: Llc): Promise<Buffer> {
  let piped: Buffer = Buffer.alloc(0);
  for (const { program, args, inputPath } of commandsBefore) {
    const input =
      inputPath === undefined ? piped : orInputError(`cannot read '${inputPath}'`, () => readBytes(inputPath));
    const { stdout, stderr, failure } = await llc.with({ program, encoding: "latin1", warn() {} }).run(args, input);
    const said = stderr.trim() ? [{ severity: "note", message: `it said:\n${stderr.trimEnd()}` } as const] : [];
    if (failure) throw new InputError(`${basename(program)} ${failure}`, range, said);
    piped = Buffer.from(stdout, "latin1");
  }
  return piped;
}

/** What fails a real run but not ours, in which llc gets the decoded text on stdin and prints to stdout. */
function defectOf(run: LlcRun, { hasByteOrderMark }: StoredFile): string | undefined {
  const { program, args, readsTest, namesTest, mergesStderr, commandsBefore } = run;
  if (!readsTest) {
    const mayNameInput = commandsBefore.length > 0 || args.some((arg) => /^[^-]*\./.test(arg) || arg.startsWith("/"));
    return mayNameInput ? undefined : "this line gives llc no input: add '%s'";
  }
  if (program === "builtin") return undefined;
  if (hasByteOrderMark && !args.some((arg) => /^(--?x=)?mir$/.test(arg)))
    return "llc cannot read IR that starts with a byte-order mark: save the file without one";
  const isPiped = !namesTest || mergesStderr || args.some((arg) => /^--?o(=|-?$)/.test(arg));
  return isPiped ? undefined : "llc writes to a file here, and FileCheck gets nothing: add '-o -'";
}

export async function runLlc(run: LlcRun, read: Reader<Printed>, update: TestUpdate): Promise<ReadRun> {
  const { program, args, range, commandsBefore } = run;
  const { source, path } = update.file;
  const llc = update.llc(program, source.name);
  const { cwd, env } = llc.options;
  const isFirst = commandsBefore.length === 0;
  update.trace([...commandsBefore, run].map(shown).join(" | ") + (isFirst ? ` < ${quote(source.name)}` : ""));
  const stdin = isFirst ? source.text : await outputOf(run, llc);
  const result = await llc.run(args, stdin);
  const { stdout, stderr, failure, warnings } = result;
  if (failure) throw llc.error(`llc ${failure}`, result, range);
  if (warnings.some(skippedRuleIn)) {
    const advice = "give the rule a hook, or update with LLVM's llc";
    throw new InputError(`llc's output rests on a rule that mirlit cannot evaluate; ${advice}`, range);
  }
  const piped = run.mergesStderr ? stderr + stdout : stdout;
  const finished = { ...run, input: run.namesTest ? piped.replaceAll("<stdin>", () => path) : piped, stdout, cwd, env };
  const functions = read(finished);
  if (update.options.verify) {
    const runAgain: RunAgain = async (others) => {
      const again = await llc.run(others, stdin);
      return { ...again, status: again.failure ? 1 : 0 };
    };
    const call = {
      args,
      cwd,
      env,
      stdout,
      stdin: isFirst ? source : new SourceFile(source.name, stdin.toString()),
      tools: toolsWith(update.runTools, program),
      runAgain: program === "builtin" ? undefined : runAgain,
    };
    await (await import("./verify.ts")).requireSameMeaning(call, functions, update);
  }
  return { ...finished, functions, defect: defectOf(run, update.file) };
}
