// Compares two versions of a function, BEFORE and AFTER a pass, and gives a verdict.
import type { MachineFunction } from "../mir/function.ts";
import { explain } from "./explain.ts";
import { NoMeaningError, type TargetSemantics } from "./hooks.ts";
import { hintsOf, joinHints } from "./inputs/hints.ts";
import type { Program } from "./machine/program.ts";
import { World } from "./machine/world.ts";
import { prove } from "./proof/prove.ts";
import type { Solver } from "./proof/solver.ts";
import { type Effort, Search, type SearchResult } from "./search.ts";
import { translate } from "./translate.ts";
import { PROVED, SELECTED, type Verdict } from "./verdict.ts";

/** What testing has found, and how to go on to a proof. */
export interface Comparison {
  readonly verdict: Verdict;
  readonly prove: (solver: Solver) => Promise<Verdict>;
}

type Comparer = (after: MachineFunction, effort: Effort) => Comparison;

export const DEFAULT_EFFORT: Effort = { inputs: 2000, seed: 1 };
/** Fewer inputs, for checking every llc call of a suite. */
export const SUITE_EFFORT: Effort = { inputs: 300, seed: 1 };

export const ABANDONED = "a pass gave up on it halfway";

const settled = (verdict: Verdict): Comparison => ({ verdict, prove: () => Promise.resolve(verdict) });

/** Snapshots a function. The result compares the snapshot with one later version, which may be the same object. */
export function snapshot(fn: MachineFunction, target: TargetSemantics = {}): Comparer {
  const [world, hints, { name }] = [new World(), hintsOf(fn), fn];
  const before = orReason(() => translate(fn, "before", target, world));
  if (typeof before !== "string") world.shareEscaped(before);
  return (later, effort) => {
    const unknown = (detail: string): Verdict => ({ kind: "UNKNOWN", name, detail });
    if (later.properties.has("selected"))
      return settled(unknown(later.properties.has("failedISel") ? ABANDONED : SELECTED));
    if (typeof before === "string") return settled(unknown(before));
    const after = orReason(() => translate(later, "after", target, world));
    if (typeof after === "string") return settled(unknown(after));
    const opaque = [...before.opaque, ...after.opaque].find(
      (each) => before.opaque.has(each) !== after.opaque.has(each),
    );
    if (opaque !== undefined) return settled(unknown(`${opaque} has no meaning yet`));
    // llc throws such a function away, in whatever state the pass has left it.
    const different = (detail: string): Verdict =>
      later.properties.has("failedISel") ? unknown(ABANDONED) : { kind: "DIFFERENT", name, detail };

    world.hideUnstored(after);
    const search = new Search(before, after);
    const findings = search.run(effort, joinHints(hints, hintsOf(later)));
    if (findings.witness) return settled(different(explain(before, after, findings.witness)));
    const undecided = blindSpotIn(before, after) ?? reasonUndecided(findings);
    const verdict: Verdict = undecided ? unknown(undecided) : { kind: "SAME", name, detail: describeInputs(findings) };

    async function proveIt(solver: Solver): Promise<Verdict> {
      const outcome = await prove(before as Program, after as Program, solver);
      const witness = outcome.counterexample && search.confirm(outcome.counterexample);
      if (witness) return different(explain(before as Program, after as Program, witness));
      // A proof that rests on no defined result says nothing.
      if (undecided) return verdict;
      return { ...verdict, detail: outcome.obstacle ? `${verdict.detail}; not proved: ${outcome.obstacle}` : PROVED };
    }
    return { verdict, prove: proveIt };
  };
}

export function whyNoMeaning(fn: MachineFunction, target: TargetSemantics = {}): string | undefined {
  const program = orReason(() => translate(fn, "before", target, new World()));
  return typeof program === "string" ? program : undefined;
}

function orReason(make: () => Program): Program | string {
  try {
    return make();
  } catch (error) {
    if (error instanceof NoMeaningError) return error.message;
    throw error;
  }
}

/** What no run would show. */
function blindSpotIn(before: Program, after: Program): string | undefined {
  const gained = [...after.licences].find((each) => !before.licences.has(each));
  if (gained) return `only the second has ${gained}`;
  const hasFills = after.blocks.some(({ steps }) => steps.some(({ kind }) => kind === "fill"));
  if (before.freezes === "undefined bits" && !after.freezes && hasFills)
    return "only the first freezes its undefined bits";
  return before.blindSpot ?? after.blindSpot;
}

function describeInputs({ counts, exhausted }: SearchResult): string {
  if (exhausted !== undefined)
    return exhausted === 1 ? "1 input tried, as it reads nothing" : `all ${exhausted} inputs tried`;
  const skipped = counts.allUndef + counts.undefined;
  return `${counts.same + skipped} inputs tried${skipped > 0 ? `, of which ${skipped} give no defined result` : ""}`;
}

function reasonUndecided({ counts, doubt, hasResults, undefinedReason }: SearchResult): string | undefined {
  if (counts.doubtful > 0) return doubt;
  if (counts.same > 0) return undefined;
  if (counts.allUndef > 0) return hasResults ? "its results are undefined on every input" : "it has nothing to observe";
  return `every input gives undefined behaviour: ${undefinedReason}`;
}
