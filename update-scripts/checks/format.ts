// What the updater needs to know of one kind of test: MIR or assembly.
import type { Release } from "../../passes/target/releases.ts";
import type { SourceFile } from "../../support/source.ts";
import type { UpdateOptions } from "../options.ts";
import type { TestUpdate } from "../proposal.ts";
import type { Script } from "./header.ts";
import type { OldCheck } from "./old-checks.ts";
import type { RunOutput } from "./prefixes.ts";
import type { FinishedRun } from "./recheck.ts";
import type { Edit } from "./rewrite.ts";
import type { FileCheckCall, LlcRun, RunLineForm } from "./run-lines.ts";
import type { CallTarget } from "./target.ts";

export interface Printed {
  readonly body: readonly string[];
}

export interface RewriteOptions extends UpdateOptions {
  /** Whose script to follow. */
  readonly release?: Release;
  /** The calls of FileCheck on RUN lines that no checks are generated from. */
  readonly otherCalls?: readonly FileCheckCall[];
  /** The variables that RUN lines define with `-D`. */
  readonly givenVariables?: readonly string[];
}

/** The checks of one function, or of the text between two. */
export interface SortedChecks {
  /** An update would write these afresh. */
  readonly replaceable: readonly OldCheck[];
  readonly handWritten: readonly OldCheck[];
  /** Whether a label's pattern has the function's present name. */
  readonly isOwnLabel?: (pattern: string) => boolean;
}

export type Reader<Fn> = (run: FinishedRun) => ReadonlyMap<string, Fn>;

export interface Format<Fn extends Printed = Printed> {
  readonly script: Script;
  runLineForm(test: SourceFile, options: UpdateOptions): RunLineForm;
  /** Gives what finds the functions in a RUN line's output, or the reason why no checks can be made from it. */
  readerFor(run: LlcRun, target: CallTarget, update: TestUpdate): Promise<Reader<Fn> | string>;
  rewrite(test: SourceFile, runs: readonly RunOutput<Fn>[], options: RewriteOptions): Edit[];
  /** `runs` may have no functions, if llc's output is not at hand. */
  sortChecks(test: SourceFile, runs: readonly RunOutput<Fn>[], options: RewriteOptions): SortedChecks[];
}

export const prefixesOfAll = (runs: readonly Pick<RunOutput, "prefixes">[]): Set<string> =>
  new Set(runs.flatMap(({ prefixes }) => prefixes));
