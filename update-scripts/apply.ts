// Decides what becomes of one test once llc has run, says so, and writes it.

import { InputError, render } from "../support/diagnostics.ts";
import type { ToolContext } from "../support/tool.ts";
import type { NamedChange } from "./change-summary.ts";
import { hunks } from "./checks/show-diff.ts";
import type { UpdateOptions } from "./options.ts";
import { isChange, type Notes, newText, onlyFunctions, type Proposal } from "./proposal.ts";
import type { Review } from "./review.ts";
import { requireOneSame, unverified } from "./verification.ts";

export interface FileResult {
  readonly path: string;
  /** In a dry run, `changed` is what would have been. A `foreign` file is one that a third script generated. */
  readonly status: "changed" | "unchanged" | "skipped" | "unsupported" | "foreign" | "failed";
  /** The number of functions whose checks could not be made. */
  readonly undecided?: number;
  /** Of the functions whose checks now expect other code. */
  readonly codeChanges?: readonly NamedChange[];
}

const changes = ({ edits }: Proposal): boolean => edits.some(isChange);

export const strictError = (): InputError => new InputError("--strict makes these warnings errors");

/** Prints the warnings, and throws if `--strict` or `--verify` forbids the update. */
function vet(proposals: readonly Proposal[], notes: Notes, options: UpdateOptions, cx: ToolContext): void {
  const edits = proposals.flatMap((proposal) => proposal.edits);
  const warnings = [...edits.flatMap((edit) => edit.warnings), ...unverified(notes, proposals[0].file.source.name)];
  for (const warning of warnings) cx.warn(warning);
  if (options.strict && warnings.length + notes.warnings.length > 0) throw strictError();
  if (options.verify && edits.some(isChange)) requireOneSame(notes);
}

function write(proposal: Proposal, label: string, { check, diff }: UpdateOptions, cx: ToolContext): void {
  const { name, text } = proposal.file.source;
  if (diff) return cx.stdout.write(`--- ${name}\n+++ ${name}\n${hunks(text, newText(proposal), cx)}`);
  if (!check) proposal.file.replace(newText(proposal));
  cx.stdout.write(`${check ? "stale" : label}: ${name}\n`);
}

async function applyOne(proposal: Proposal, options: UpdateOptions, cx: ToolContext): Promise<FileResult["status"]> {
  const { file, edits, recheck } = proposal;
  const { function: names = [] } = options;
  const isAskedFor = names.length === 0 || edits.some(({ functionName = "" }) => names.includes(functionName));
  const failure = isAskedFor ? await recheck?.(proposal) : undefined;
  if (failure) cx.stderr.write(render(failure, "mirlit"));
  if (changes(proposal)) write(proposal, failure ? "written, but fails" : "updated", options, cx);
  else if (failure) cx.stderr.write(`not updated, and fails: ${file.source.name}\n`);
  if (failure) return "failed";
  if (changes(proposal)) return "changed";
  return edits.some(({ isRegenerated }) => isRegenerated) ? "unchanged" : "skipped";
}

/** `proposals` has one file, or the two of a pair. Throws if an error leaves them as they are. */
export async function apply(
  proposals: readonly Proposal[],
  notes: Notes,
  { options, review }: { readonly options: UpdateOptions; readonly review?: Review },
  cx: ToolContext,
): Promise<FileResult[]> {
  const { function: names = [] } = options;
  const wanted = proposals.map((proposal) =>
    names.length > 0 && proposal.edits.some(({ functionName }) => functionName !== undefined)
      ? onlyFunctions(proposal, ({ functionName = "" }) => names.includes(functionName))
      : proposal,
  );
  vet(wanted, notes, options, cx);
  const chosen = review && wanted.some(changes) ? await review.choose(wanted) : wanted;
  const results: FileResult[] = [];
  for (const [index, proposal] of chosen.entries()) {
    const isDeclined = changes(wanted[index]) && !changes(proposal);
    const status = isDeclined ? "skipped" : await applyOne(proposal, options, cx);
    const undecided = proposal.edits.reduce((sum, edit) => sum + (edit.undecided ?? 0), 0);
    const codeChanges = proposal.edits.flatMap(({ functionName = "", codeChange }) =>
      codeChange ? { ...codeChange, file: proposal.file.source.name, functionName } : [],
    );
    results.push({ path: proposal.file.path, status, undecided, codeChanges });
  }
  return results;
}
