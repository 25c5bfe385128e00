// What an update would do to one file. Nothing is written until it is accepted.
import type { Diagnostic } from "../support/diagnostics.ts";
import type { Edit } from "./checks/rewrite.ts";
import type { StoredFile } from "./stored-file.ts";

export interface Proposal {
  readonly file: StoredFile;
  readonly edits: readonly Edit[];
}

export const isChange = (edit: Edit): boolean => edit.after !== edit.before;

export const newText = ({ edits }: Proposal): string => edits.map((edit) => edit.after).join("");

export const warningsOf = ({ edits }: Proposal): Diagnostic[] => edits.flatMap((edit) => edit.warnings);

/** Keeps the changes to some functions only. The text between functions stays too, so no header claims the rest. */
export function onlyFunctions(proposal: Proposal, isWanted: (edit: Edit) => boolean): Proposal {
  const edits = proposal.edits.map((edit) =>
    edit.functionName !== undefined && isWanted(edit) ? edit : { ...edit, after: edit.before, warnings: [] },
  );
  return { ...proposal, edits };
}
