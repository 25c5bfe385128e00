// What an update would do to one file. Nothing is written until it is accepted.

import type { Llc } from "../passes/llc/llc.ts";
import type { HooksModule } from "../passes/load/hooks-module.ts";
import type { TargetPlugin } from "../passes/load/plugin.ts";
import type { RunTools } from "../passes/semantics/options.ts";
import type { Solver } from "../passes/semantics/proof/solver.ts";
import type { Verdict } from "../passes/semantics/verdict.ts";
import { type Diagnostic, render } from "../support/diagnostics.ts";
import type { ToolContext } from "../support/tool.ts";
import type { Candidate } from "./candidates.ts";
import type { Edit } from "./checks/rewrite.ts";
import type { UpdateOptions } from "./options.ts";
import type { ReleaseFinder } from "./release.ts";
import type { StoredFile } from "./stored-file.ts";

export interface Proposal {
  readonly file: StoredFile;
  readonly edits: readonly Edit[];
  /** Why the test fails with the edits that were chosen, if it does. Throws if they must not be written. */
  readonly recheck?: (chosen: Proposal) => Promise<Diagnostic | undefined>;
}

/** What an update may lose only when it is told to. */
export type Permissions = Pick<UpdateOptions, "drop-hand-written" | "accept-regressions">;

/** What there is to report about one test. It is printed even if the update fails. */
export interface Notes {
  readonly warnings: Diagnostic[];
  /** For stdout. */
  readonly lines: string[];
  /** Under `--verify`, one for each function and RUN line. */
  readonly verdicts: Verdict[];
}

export const emptyNotes = (): Notes => ({ warnings: [], lines: [], verdicts: [] });

/** The printer shows each warning once, since those about a target come with every test. */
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

/** What the update of one test works with. */
export interface TestUpdate extends Candidate {
  readonly file: StoredFile;
  readonly options: UpdateOptions;
  /** They say how their assembly is laid out and, for `--verify`, what their opcodes mean. */
  readonly targets: readonly TargetPlugin[];
  /** For `--prove`. */
  readonly solver: Solver | undefined;
  readonly runTools: RunTools;
  readonly signal: AbortSignal;
  readonly notes: Notes;
  /** It runs in the test's folder, under its config, and its warnings go to `notes`. */
  readonly llc: (program: string, inputName: string) => Llc;
  /** Its warning is about the llc and no file, so `--strict` does not count it. */
  readonly releaseOf: ReleaseFinder;
  /** Starts a program once a core is free. */
  readonly inTurn: <Result>(task: () => Promise<Result>) => Promise<Result>;
  /** Imports each module once for the command. */
  readonly importHooks: (path: string) => Promise<HooksModule>;
  readonly trace: (line: string) => void;
}

export const llcBanner = (program: string): string => `-- llc: ${program === "builtin" ? "built in" : program} --\n`;

export const isChange = (edit: Edit): boolean => edit.after !== edit.before;

export const newText = ({ edits }: Proposal): string => edits.map((edit) => edit.after).join("");

export function leftAlone(file: StoredFile, reason: string, range = file.source.range(0)): Proposal {
  const { text } = file.source;
  const warning: Diagnostic = { severity: "warning", message: `not updated: ${reason}`, range };
  return { file, edits: [{ before: text, after: text, warnings: [warning] }] };
}

/** Keeps the changes to some functions only. The text between functions stays too, so no header claims the rest. */
export function onlyFunctions(proposal: Proposal, isWanted: (edit: Edit) => boolean): Proposal {
  const edits = proposal.edits.map((edit): Edit => {
    const { functionName, before } = edit;
    if (functionName !== undefined && isWanted(edit)) return edit;
    return { functionName, before, after: before, warnings: [], isSkipped: functionName !== undefined };
  });
  const [last, above] = [proposal.edits.at(-1), edits.slice(0, -1)];
  if (!last?.afterOnly || !above.some(isChange)) return { ...proposal, edits };
  return { ...proposal, edits: [...above, { before: last.before, after: last.afterOnly(above), warnings: [] }] };
}
