// Finds facts that make a formula true, or proves that there are none.
import type { Feature } from "../../target/data.ts";
import { type Atom, atomKey, type Formula, leavesOf, simplify } from "./formula.ts";
import { MAX_DECISIONS } from "./limits.ts";

export interface Choice {
  readonly atom: Atom;
  readonly holds: boolean;
}

export type Satisfaction =
  /** With these choices and what they imply, the formula holds whatever else does. */
  | { readonly kind: "satisfied"; readonly choices: readonly Choice[] }
  | { readonly kind: "contradictory" }
  | { readonly kind: "undecided"; readonly reason: string };

export interface SearchOptions {
  /**
   * Facts that cannot be chosen, such as the triple's. Those of the triple that are left open are taken to be
   * independent, so a contradiction is still proved but the choices may fit no triple.
   */
  readonly fixed?: (atom: Atom) => boolean | undefined;
  /** What holds unless it is chosen otherwise. The search departs from it only where it must. By default, nothing. */
  readonly usual?: (atom: Atom) => boolean;
}

/** Make one for each target: it knows which features imply which. */
export function createSolver(
  features: readonly Feature[],
): (formula: Formula, options?: SearchOptions) => Satisfaction {
  const direct = new Map(features.map(({ name, implies }) => [name, implies]));
  const closures = new Map<string, Set<string>>();
  const impliedBy = (feature: string): ReadonlySet<string> => {
    let closure = closures.get(feature);
    if (!closure) {
      closure = new Set([feature]);
      for (const name of closure) for (const implied of direct.get(name) ?? []) closure.add(implied);
      closures.set(feature, closure);
    }
    return closure;
  };

  /** What a choice says of an atom. */
  const consequence = ({ atom: chosen, holds }: Choice, atom: Atom): boolean | undefined => {
    if (chosen.kind !== atom.kind) return undefined;
    if (atom.kind === "feature") {
      return (holds ? impliedBy(chosen.name).has(atom.name) : impliedBy(atom.name).has(chosen.name))
        ? holds
        : undefined;
    }
    if (atomKey(chosen) === atomKey(atom)) return holds;
    if (chosen.name !== atom.name || atom.kind === "triple") return undefined;
    // An attribute or a setting has one value, and an attribute with a value is present.
    const [chosenValue, value] = [chosen, atom].map((either) => ("value" in either ? either.value : undefined));
    if (chosenValue === undefined) return holds ? undefined : false;
    return holds ? value === undefined : undefined;
  };

  return (formula, { fixed, usual = () => false } = {}) => {
    const fixedFeatures = (fixed ? [...direct.keys()] : []).flatMap((name): Choice[] => {
      const atom: Atom = { kind: "feature", name };
      const holds = fixed?.(atom);
      return holds === undefined ? [] : [{ atom, holds }];
    });
    let decisions = 0;
    let doubt: string | undefined;
    const search = (rest: Formula): Choice[] | undefined => {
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
        const choices = search(simplify(rest, (other) => consequence(choice, other)));
        if (choices) return [choice, ...choices];
      }
      return undefined;
    };
    const given = (atom: Atom): boolean | undefined =>
      fixed?.(atom) ?? fixedFeatures.map((choice) => consequence(choice, atom)).find((truth) => truth !== undefined);
    const choices = search(simplify(formula, given));
    if (choices) return { kind: "satisfied", choices };
    return doubt === undefined ? { kind: "contradictory" } : { kind: "undecided", reason: doubt };
  };
}
