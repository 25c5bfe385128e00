// What `--verify` makes of the verdicts on one file.
import { showVerdict, type Verdict } from "../passes/semantics/verdict.ts";
import { type Diagnostic, InputError } from "../support/diagnostics.ts";
import type { SourceRange } from "../support/source.ts";

import type { Notes } from "./proposal.ts";

export function refuseDifferences(verdicts: readonly (Verdict & { readonly range?: SourceRange })[]): void {
  const [first, ...rest] = verdicts.filter(({ kind }) => kind === "DIFFERENT");
  if (!first) return;
  const more = rest.map((each): Diagnostic => ({ severity: "note", message: showVerdict(each), range: each.range }));
  throw new InputError(showVerdict(first), first.range, more);
}

const SHOWN_VERDICTS = 5;

export function unverified({ verdicts }: Notes, file: string): Diagnostic[] {
  const unknown = verdicts.filter(({ kind }) => kind === "UNKNOWN");
  const message = `${file}: --verify could not decide ${unknown.length} of ${verdicts.length} function(s)`;
  const notes = unknown.map(({ name, detail }): Diagnostic => ({ severity: "note", message: `${name}: ${detail}` }));
  return notes.length > 0 ? [{ severity: "warning", message, notes: notes.slice(0, SHOWN_VERDICTS) }] : [];
}

export function requireOneSame({ verdicts }: Notes): void {
  if (verdicts.some(({ kind }) => kind === "SAME")) return;
  const first = verdicts.slice(0, 1).map((each): Diagnostic => ({ severity: "note", message: showVerdict(each) }));
  throw new InputError(
    "--verify decided none of the functions, so nothing vouches for the new checks",
    undefined,
    first,
  );
}
