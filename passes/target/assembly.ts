// How `mirlit update` makes checks from a target's assembly.
import type { Triple } from "./triple.ts";

/**
 * Which lines of a function get a check. They follow its label, and never go past llc's `-- End function`.
 * Each regex is tried on one line as llc prints it.
 */
export interface AssemblyCut {
  /** The lines right after the label that get no check. */
  readonly skip?: RegExp;
  /** The first line after the body. By default it is a label such as `.Lfunc_end0:`. */
  readonly end?: RegExp;
  /** The lines right before `end` that get no check. Blank ones never do. */
  readonly trailer?: RegExp;
  /** Only a function whose name matches gets checks. */
  readonly names?: RegExp;
}

export interface AssemblyVariant extends AssemblyCut {
  readonly objectFormats?: readonly Triple["objectFormat"][];
  /** Tried on the triple as the test spells it. */
  readonly triples?: RegExp;
}

/** Hides what differs for no good reason, such as a stack offset. */
export interface Scrub {
  /** Tried on the whole body, with the flags `gm`. Its lines are indented by two spaces, and have no tabs. */
  readonly find: RegExp;
  /** FileCheck's syntax, with `$1` for a group. */
  readonly put: string;
  /** An option that the test's header must have, or must lack. */
  readonly with?: string;
  readonly without?: string;
  /** It applies only where RUN lines that share a prefix would differ without it. */
  readonly onlyToAgree?: boolean;
}

export interface TargetAssembly extends AssemblyCut {
  /** The first that fits the triple is laid over the keys above. */
  readonly variants?: readonly AssemblyVariant[];
  /** They apply in order. */
  readonly scrubs?: readonly Scrub[];
  /** For the summary of an update. What its groups capture is a register's class, which a renaming keeps. */
  readonly registers?: RegExp;
}
