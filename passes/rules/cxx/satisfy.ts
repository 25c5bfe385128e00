// Finds facts that make a formula true, or proves that there are none.
import { memoized } from "../../../support/memoized.ts";
import type { Feature } from "../../target/data.ts";
import { type Atom, atomKey, type Formula, leavesOf, simplify } from "./formula.ts";
import { MAX_DECISIONS } from "./limits.ts";

export interface Literal {
  readonly atom: Atom;
  readonly holds: boolean;
}

export type Satisfaction =
  /** With these choices and what they imply, the formula holds whatever else does. */
  | { readonly kind: "satisfied"; readonly choices: readonly Literal[] }
  | { readonly kind: "contradictory" }
  | { readonly kind: "undecided"; readonly reason: string };

export interface SearchOptions {
  /**
   * Facts that cannot be chosen, such as the triple's. Those of the triple that are left open are taken to be
   * independent, so a contradiction is still proved but the choices may fit no triple.
   */
  readonly fixed?: (atom: Atom) => boolean | undefined;
  /** The truth value to try first for each atom. By default, false. */
  readonly usual?: (atom: Atom) => boolean;
}

/** A feature with all that it implies. */
type Implied = (feature: string) => ReadonlySet<string>;

/** The truth value that a choice forces on an atom, if any. */
function consequence(implied: Implied, { atom: chosen, holds }: Literal, atom: Atom): boolean | undefined {
  if (chosen.kind !== atom.kind) return undefined;
  if (atom.kind === "feature")
    return (holds ? implied(chosen.name).has(atom.name) : implied(atom.name).has(chosen.name)) ? holds : undefined;
  if (atomKey(chosen) === atomKey(atom)) return holds;
  if (chosen.name !== atom.name || atom.kind === "triple") return undefined;
  // An attribute or a setting has one value, and an attribute with a value is present.
  const [chosenValue, value] = [chosen, atom].map((either) => ("value" in either ? either.value : undefined));
  if (chosenValue === undefined) return holds ? undefined : false;
  return holds ? value === undefined : undefined;
}

export type Solver = (formula: Formula, options?: SearchOptions) => Satisfaction;

/** Make one for each target: it knows which features imply which. */
export function createSolver(features: readonly Feature[]): Solver {
  const direct = new Map(features.map(({ name, implies }) => [name, implies]));
  const implied = memoized((feature: string) => {
    const closure = new Set([feature]);
    for (const name of closure) for (const each of direct.get(name) ?? []) closure.add(each);
    return closure;
  });
  return (formula, { fixed, usual = () => false } = {}) => {
    const fixedFeatures = (fixed ? [...direct.keys()] : []).flatMap((name): Literal[] => {
      const atom: Atom = { kind: "feature", name };
      const holds = fixed?.(atom);
      return holds === undefined ? [] : [{ atom, holds }];
    });
    const given = (atom: Atom): boolean | undefined =>
      fixed?.(atom) ??
      fixedFeatures.map((each) => consequence(implied, each, atom)).find((truth) => truth !== undefined);
    return solve(simplify(formula, given), implied, usual);
  };
}

/** A backtracking search that takes forced atoms first. */
function solve(formula: Formula, implied: Implied, usual: (atom: Atom) => boolean): Satisfaction {
  let decisions = 0;
  let doubt: string | undefined;
  const search = (rest: Formula): Literal[] | undefined => {
    if (rest.kind === "constant") return rest.value ? [] : undefined;
    const forced = (rest.kind === "and" ? rest.operands : [rest]).find((part) => part.kind === "atom");
    const leaves = leavesOf(rest);
    const atom = (forced ?? leaves.find((leaf) => leaf.kind === "atom"))?.atom;
    if (!atom || ++decisions > MAX_DECISIONS) {
      doubt ??= leaves.find((leaf) => leaf.kind === "unknown")?.reason ?? "the conditions have too many cases";
      return undefined;
    }
    for (const holds of forced ? [forced.holds] : [usual(atom), !usual(atom)]) {
      const choice = { atom, holds };
      const choices = search(simplify(rest, (other) => consequence(implied, choice, other)));
      if (choices) return [choice, ...choices];
    }
    return undefined;
  };
  const choices = search(formula);
  if (choices) return { kind: "satisfied", choices };
  return doubt === undefined ? { kind: "contradictory" } : { kind: "undecided", reason: doubt };
}
