// Runs a test's llc commands, and works out its new checks.
import { dirname } from "node:path";
import { parseScript } from "../../runner/script/parse.ts";
import { makeTemporaryFolder, temporaryBase } from "../../runner/script/paths.ts";
import { quote } from "../../runner/shell/quote.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Candidate } from "../candidates.ts";
import { LIMITS } from "../limits.ts";
import type { LlcPool } from "../llc-pool.ts";
import type { Proposal } from "../proposal.ts";
import type { StoredFile } from "../stored-file.ts";
import type { RunOutput } from "./blocks.ts";
import { printedFunctions } from "./llc-output.ts";
import { type RewriteOptions, rewriteChecks } from "./rewrite.ts";
import { llcRuns, namesTarget } from "./run-lines.ts";

export interface ProposalOptions extends RewriteOptions {
  /** Empty for all. */
  readonly functions?: readonly string[];
  readonly verify?: boolean;
}

export interface ProposalServices {
  readonly llc: LlcPool;
  readonly trace: (line: string) => void;
}

/** How much of a failed llc's stderr is shown. Its first lines hold the cause. */
const SHOWN_LINES = 20;

export function leftAlone(file: StoredFile, reason: string, range: SourceRange = file.source.range(0)): Proposal {
  const { text } = file.source;
  const warning: Diagnostic = { severity: "warning", message: `not updated: ${reason}`, range };
  return { file, edits: [{ before: text, after: text, warnings: [warning] }] };
}

export async function proposeChecks(
  file: StoredFile,
  { test, config }: Candidate,
  options: ProposalOptions,
  { llc, trace }: ProposalServices,
): Promise<Proposal> {
  const { source } = file;
  const cwd = dirname(test.sourcePath);
  const script = parseScript(source);
  const runs = llcRuns(script, test, config, cwd);
  if (runs.length === 0) return leftAlone(file, "no RUN line has the form 'llc … | FileCheck …'");
  const untargeted = runs.find((run) => run.program !== "builtin" && !namesTarget(run, script));
  if (untargeted) return leftAlone(file, "neither this RUN line nor the module names a triple", untargeted.range);

  for (const { keyword, range } of script.directives) {
    if (keyword !== "RUN:" || runs.some((run) => run.range === range)) continue;
    trace(`${source.name}:${source.lineAt(range.start).number}: no checks are generated for this RUN line`);
  }
  const temporaries = dirname(temporaryBase(test));
  if (runs.some(({ args }) => args.some((arg) => arg.includes(temporaries)))) makeTemporaryFolder(test);

  const outputs: RunOutput[] = [];
  for (const { program, args, prefixes, range } of runs) {
    trace(
      `${[...(program === "builtin" ? ["mirlit", "llc"] : [program]), ...args].map(quote).join(" ")} < ${quote(source.name)}`,
    );
    const call = { program, args, stdin: source.text, stdinPath: file.path, cwd, env: config.environment };
    const { stdout, stderr, failure } = await llc.run(call, config.timeout ?? LIMITS.llcSeconds);
    if (failure) {
      const said = stderr
        .replaceAll("<stdin>", () => source.name)
        .trimEnd()
        .split("\n")
        .slice(0, SHOWN_LINES)
        .join("\n");
      const notes: Diagnostic[] = said ? [{ severity: "note", message: `llc said:\n${said}` }] : [];
      throw new InputError(`llc ${failure}`, range, notes);
    }
    if (options.verify)
      await (await import("./verify.ts")).requireSameMeaning(source, call, stdout, options.functions, trace);
    outputs.push({ prefixes, functions: printedFunctions(stdout) });
  }
  if (outputs.every(({ functions }) => functions.size === 0)) {
    return leftAlone(file, "llc printed no MIR function", runs[0].range);
  }
  return { file, edits: rewriteChecks(source, outputs, options) };
}
