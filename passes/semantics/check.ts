// Compares two versions of a function, BEFORE and AFTER a pass, and gives a verdict.
import type { MachineFunction } from "../mir/function.ts";
import { explain } from "./explain.ts";
import { NoMeaningError, type TargetSemantics } from "./hooks.ts";
import { type Hints, hintsOf, joinHints } from "./inputs/hints.ts";
import type { Symbols } from "./machine/layout.ts";
import type { Program } from "./machine/program.ts";
import { type Effort, Search, type SearchResult } from "./search.ts";
import { translate } from "./translate.ts";

export interface Verdict {
  readonly kind: "SAME" | "DIFFERENT" | "UNKNOWN";
  /** The name of the function. */
  readonly name: string;
  readonly detail: string;
}

type Comparer = (after: MachineFunction, effort: Effort) => Verdict;

export const DEFAULT_EFFORT: Effort = { inputs: 2000, seed: 1 };
/** Fewer inputs, for checking every llc call of a suite. */
export const SUITE_EFFORT: Effort = { inputs: 300, seed: 1 };

export const ABANDONED = "a pass gave up on it halfway";
export const SELECTED = "its instructions are selected, and so not generic";

export function showVerdict({ kind, name, detail }: Verdict): string {
  return `${kind}: ${name}: ${detail}`;
}

/** Snapshots a function. The result compares the snapshot with a later version, which may be the same object. */
export function snapshot(fn: MachineFunction, target: TargetSemantics = {}): Comparer {
  const symbols: Symbols = new Map();
  const hints = hintsOf(fn);
  const accessKinds = orderedAccessKinds(fn);
  const before = orReason(() => translate(fn, "before", target, symbols));
  return (later, effort) => {
    const unknown = (detail: string): Verdict => ({ kind: "UNKNOWN", name: fn.name, detail });
    if (later.properties.has("selected")) return unknown(SELECTED);
    if (typeof before === "string") return unknown(before);
    const after = orReason(() => translate(later, "after", target, symbols));
    if (typeof after === "string") return unknown(after);
    const [kind, detail] = judge(before, after, joinHints(hints, hintsOf(later)), effort);
    // llc throws such a function away, in whatever state the pass has left it.
    if (kind === "DIFFERENT" && later.properties.has("failedISel")) return unknown(ABANDONED);
    if (kind === "SAME" && orderedAccessKinds(later) !== accessKinds)
      return unknown("its volatile or atomic accesses have changed, which is not compared");
    return { kind, name: fn.name, detail };
  };
}

/** The kinds of volatile and atomic access that a function has. The interpreter runs them as plain ones. */
function orderedAccessKinds({ blocks }: MachineFunction): string {
  const kinds = blocks
    .flatMap((block) => block.instructions().flatMap(({ memory }) => memory))
    .filter(({ isVolatile, ordering }) => isVolatile || ordering)
    .map(({ isLoad, isStore, isVolatile, ordering, failureOrdering, syncScope }) =>
      [isLoad, isStore, isVolatile === true, ordering, failureOrdering, syncScope].join(),
    );
  return [...new Set(kinds)].sort().join(" ");
}

function orReason(make: () => Program): Program | string {
  try {
    return make();
  } catch (error) {
    if (error instanceof NoMeaningError) return error.message;
    throw error;
  }
}

function judge(before: Program, after: Program, hints: Hints, effort: Effort): [Verdict["kind"], string] {
  const isInOne = (name: string): boolean => before.opaque.has(name) !== after.opaque.has(name);
  const opaque = [...before.opaque, ...after.opaque].find(isInOne);
  if (opaque !== undefined) return ["UNKNOWN", `${opaque} has no meaning yet`];
  const findings = new Search(before, after).run(effort, hints);
  const { witness, counts, exhausted } = findings;
  if (witness) return ["DIFFERENT", explain(before, after, witness.input, witness.difference)];
  const undecided = reasonUndecided(findings, before);
  if (undecided) return ["UNKNOWN", undecided];
  if (exhausted !== undefined)
    return ["SAME", exhausted === 1 ? "1 input tried, as it reads nothing" : `all ${exhausted} inputs tried`];
  const skipped = counts.allUndef + counts.undefined + counts.tooLong;
  const note = skipped > 0 ? `, of which ${skipped} give no defined result` : "";
  return ["SAME", `${counts.same + skipped} inputs tried${note}`];
}

function reasonUndecided({ counts, undefinedReason }: SearchResult, { inexact, machine }: Program): string | undefined {
  if (counts.afterTooLong > 0) return "on some inputs only the second version runs past the step limit";
  if (counts.inexact > 0) return `results differ, but ${[...inexact].join(", ")} may be computed in other ways`;
  if (counts.same > 0) return undefined;
  if (counts.allUndef > 0) {
    const { writes, stores, events } = machine;
    const hasResults = writes.length + stores.length > 0 || events.some(({ values }) => values.length > 0);
    return hasResults ? "its results are undefined on every input" : "it has nothing to observe";
  }
  return undefinedReason
    ? `every input gives undefined behaviour: ${undefinedReason}`
    : "every input runs past the step limit";
}
