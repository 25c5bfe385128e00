// Decides what becomes of one test once llc has run, says so, and writes it.
import type { TargetPlugin } from "../passes/load/plugin.ts";
import type { Verdict } from "../passes/semantics/check.ts";
import { type Diagnostic, InputError, render } from "../support/diagnostics.ts";
import { type ToolContext } from "../support/tool.ts";
import { hunks } from "./checks/show-diff.ts";
import { isChange, type Notes, newText, onlyFunctions, type Proposal, warningsOf } from "./proposal.ts";
import type { Review } from "./review.ts";

export interface SettleOptions {
  /** Empty for all. */
  readonly functions?: readonly string[];
  readonly verifyOn?: readonly TargetPlugin[];
  readonly dryRun?: boolean;
  readonly showDiff?: boolean;
  readonly review?: Review;
  readonly strict?: boolean;
}

/** In a dry run, `changed` is what would have been. */
export type Fate = "changed" | "unchanged" | "skipped" | "failed";

export interface Settled {
  readonly path: string;
  readonly fate: Fate;
  /** The number of functions whose checks could not be made. */
  readonly undecided: number;
}

const changes = ({ edits }: Proposal): boolean => edits.some(isChange);

const SHOWN_VERDICTS = 5;

function unverified(verdicts: readonly Verdict[], { file }: Proposal): Diagnostic | undefined {
  const unknown = verdicts.filter(({ kind }) => kind === "UNKNOWN");
  if (unknown.length === 0) return undefined;
  const shown = unknown.slice(0, SHOWN_VERDICTS);
  return {
    severity: "warning",
    message: `${file.source.name}: --verify could not decide ${unknown.length} of ${verdicts.length} function(s)`,
    notes: shown.map(({ name, detail }) => ({ severity: "note", message: `${name}: ${detail}` })),
  };
}

function write(proposal: Proposal, label: string, { dryRun, showDiff }: SettleOptions, cx: ToolContext): void {
  const { name, text } = proposal.file.source;
  if (!dryRun) proposal.file.replace(newText(proposal));
  const diff = (): string => hunks(text, newText(proposal), cx);
  cx.stdout.write(showDiff ? `--- ${name}\n+++ ${name}\n${diff()}` : `${dryRun ? "stale" : label}: ${name}\n`);
}

/** `offered` is one file, or those of a pair. Throws if they stay as they are for a fault. */
export async function settle(
  offered: readonly Proposal[],
  notes: Notes,
  options: SettleOptions,
  cx: ToolContext,
): Promise<Settled[]> {
  const { functions = [], review } = options;
  const wanted = offered.map((proposal) =>
    functions.length > 0 && proposal.edits.some(({ functionName }) => functionName !== undefined)
      ? onlyFunctions(proposal, ({ functionName = "" }) => functions.includes(functionName))
      : proposal,
  );
  const warnings = [...wanted.flatMap(warningsOf), ...[unverified(notes.verdicts, offered[0]) ?? []].flat()];
  for (const warning of warnings) cx.warn(warning);
  if (options.strict && warnings.length + notes.warnings.length > 0)
    throw new InputError("--strict makes these warnings errors");
  if (options.verifyOn && wanted.some(changes) && !notes.verdicts.some(({ kind }) => kind === "SAME")) {
    throw new InputError("--verify decided none of the functions, so nothing vouches for the new checks");
  }

  const chosen = review && wanted.some(changes) ? await review.choose(wanted) : wanted;
  const settled: Settled[] = [];
  for (const [index, proposal] of chosen.entries()) {
    const { file, edits, judge } = proposal;
    const isDeclined = changes(wanted[index]) && !changes(proposal);
    const isAskedFor =
      functions.length === 0 || edits.some(({ functionName = "" }) => functions.includes(functionName));
    const failure = isDeclined || !isAskedFor ? undefined : await judge?.(proposal);
    if (failure) cx.stderr.write(render(failure, "mirlit"));
    if (changes(proposal)) write(proposal, failure ? "written, but fails" : "updated", options, cx);
    else if (failure) cx.stderr.write(`not updated, and fails: ${file.source.name}\n`);

    const isDecided = !isDeclined && edits.some(({ isRegenerated }) => isRegenerated);
    const fate = failure ? "failed" : changes(proposal) ? "changed" : isDecided ? "unchanged" : "skipped";
    settled.push({ path: file.path, fate, undecided: edits.reduce((sum, { undecided = 0 }) => sum + undecided, 0) });
  }
  return settled;
}
