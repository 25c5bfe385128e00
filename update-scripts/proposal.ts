// What an update would do to one file. Nothing is written until it is accepted.

import type { Llc, LlcOptions } from "../passes/llc/llc.ts";
import type { Verdict } from "../passes/semantics/check.ts";
import { type Diagnostic, render } from "../support/diagnostics.ts";
import type { ToolContext } from "../support/tool.ts";
import type { Edit } from "./checks/rewrite.ts";
import type { StoredFile } from "./stored-file.ts";

export interface Proposal {
  readonly file: StoredFile;
  readonly edits: readonly Edit[];
  /** Why the test fails with the edits that were chosen, if it does. Throws if they must not be written. */
  readonly judge?: (chosen: Proposal) => Promise<Diagnostic | undefined>;
}

/** What an update may lose only when it is told to. */
export interface Permissions {
  readonly dropHandWritten?: boolean;
  readonly acceptRegressions?: boolean;
}

/** Where the work on one test leaves what the user should hear, whether or not it ends well. */
export interface Notes {
  readonly warnings: Diagnostic[];
  /** For stdout. */
  readonly lines: string[];
  /** Under `--verify`, one for each function and RUN line. */
  readonly verdicts: Verdict[];
}

export const emptyNotes = (): Notes => ({ warnings: [], lines: [], verdicts: [] });

/** What it returns says each warning once, since those about a target come with every test. */
export function notePrinter(cx: ToolContext): (notes: Notes) => void {
  const said = new Set<string>();
  return ({ warnings, lines }) => {
    for (const warning of warnings) {
      const text = render(warning);
      if (!said.has(text)) cx.warn(warning);
      said.add(text);
    }
    if (lines.length > 0) cx.stdout.write(`${lines.join("\n")}\n`);
  };
}

export interface ProposalServices {
  /** The first use of each program is announced. */
  readonly llc: (options: LlcOptions) => Llc;
  readonly trace: (line: string) => void;
}

export const llcBanner = (program: string): string => `-- llc: ${program === "builtin" ? "built in" : program} --\n`;

export const isChange = (edit: Edit): boolean => edit.after !== edit.before;

export const newText = ({ edits }: Proposal): string => edits.map((edit) => edit.after).join("");

export const warningsOf = ({ edits }: Proposal): Diagnostic[] => edits.flatMap((edit) => edit.warnings);

/** Keeps the changes to some functions only. The text between functions stays too, so no header claims the rest. */
export function onlyFunctions(proposal: Proposal, isWanted: (edit: Edit) => boolean): Proposal {
  const edits = proposal.edits.map((edit): Edit => {
    const { functionName, before } = edit;
    if (functionName !== undefined && isWanted(edit)) return edit;
    return { functionName, before, after: before, warnings: [], isPassedOver: functionName !== undefined };
  });
  return { ...proposal, edits };
}
