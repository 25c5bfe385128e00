// Runs FileCheck on a test's new text, so that no update calls a failing test good or hides why it failed.
import { checkFileOf } from "../../runner/filecheck/lint.ts";
import { fileCheck, type Mismatch } from "../../runner/filecheck/tool.ts";
import { capture } from "../../support/capture.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { SourceFile } from "../../support/source.ts";
import type { Environment } from "../../support/tool.ts";
import { isChange, newText, type Proposal } from "../proposal.ts";
import type { Edit } from "./rewrite.ts";
import type { FileCheckCall } from "./run-lines.ts";

export interface FinishedRun extends FileCheckCall {
  /** What llc sends down the pipe. */
  readonly input: string;
  readonly stdout: string;
  readonly cwd: string;
  readonly env: Environment;
  /** Why the RUN line fails in a real run, whatever its checks are. */
  readonly defect?: string;
}

interface Failure {
  readonly error: Diagnostic;
  /** Of the check at fault, if one in the test is. */
  readonly line?: number;
}

async function failuresOf({ file }: Proposal, text: string, run: FinishedRun): Promise<Failure[]> {
  const { cwd, env, defect, range } = run;
  if (defect) return [{ error: { severity: "error", message: defect, range } }];
  const checkFile = checkFileOf(run.fileCheckArgs);
  // A newer FileCheck may have options that ours lacks.
  const given = checkFile === undefined ? [file.path, `--check-prefixes=${run.prefixes.join()}`] : run.fileCheckArgs;
  const readsTest = checkFile === undefined || pathFrom(cwd, checkFile) === file.path;
  const checks = readsTest ? Buffer.from(text) : undefined;
  let mismatches: readonly Mismatch[] = [];
  const { status, stderr } = await capture((cx) => fileCheck({ ...cx, checks }, (found) => (mismatches = found)), {
    args: [...given, "--dump-input=never"],
    cwd,
    env,
    stdin: run.input,
  });
  if (status === 0) return [];
  const errors = mismatches.map(({ diagnostic }) => diagnostic).filter(({ severity }) => severity === "error");
  if (errors.length === 0) {
    const message = `FileCheck refuses the checks: ${stderr.replace(/^error: /, "").trimEnd()}`;
    return [{ error: { severity: "error", message, range: run.range } }];
  }
  const shown = new SourceFile(file.source.name, text);
  return errors.map((error) => {
    if (!error.range || !readsTest) return { error: { ...error, range: error.range ?? run.range } };
    const { file: read, start, end } = error.range;
    return { error: { ...error, range: shown.range(start, end) }, line: read.lineNumberAt(start) };
  });
}

/** Leaves out the failures in functions that `--function` or the review skipped. */
function inWantedFunctions(failures: readonly Failure[], edits: readonly Edit[], side: "before" | "after"): Failure[] {
  let rest = [...failures];
  let first = 1;
  for (const edit of edits) {
    const end = first + edit[side].split("\n").length - 1;
    if (edit.isSkipped) rest = rest.filter(({ line }) => line !== undefined && (line < first || line >= end));
    first = end;
  }
  return rest;
}

/**
 * Gives the reason why the test fails with its new text, if it does. Throws if that text must not be written.
 * `handWritten` has the numbers of the old lines whose failure no update may cure.
 */
export async function recheck(
  proposal: Proposal,
  runs: readonly FinishedRun[],
  handWritten: () => ReadonlySet<number>,
): Promise<Diagnostic | undefined> {
  const failuresWith = async (text: string): Promise<Failure[]> =>
    (await Promise.all(runs.map((run) => failuresOf(proposal, text, run)))).flat();
  const { edits, file } = proposal;
  const all = await failuresWith(newText(proposal));
  const failure = inWantedFunctions(all, edits, "after").at(0)?.error;
  if (!edits.some(isChange)) return failure;
  const guarded = handWritten();
  if (all.length === 0 && guarded.size === 0) return undefined;

  const old = await failuresWith(file.source.text);
  // New checks can match the very line that a -NOT forbids, and so hide it.
  const own = inWantedFunctions(old, edits, "before").find(({ line }) => guarded.has(line ?? 0))?.error;
  if (own) throw new InputError(`a hand-written check fails, which no update cures: ${own.message}`, own.range);
  if (old.length === 0 && all.length > 0) {
    const notes = [{ ...all[0].error, severity: "note" as const }];
    throw new InputError("the test passes now, and would fail once updated", file.source.range(0), notes);
  }
  return failure;
}
