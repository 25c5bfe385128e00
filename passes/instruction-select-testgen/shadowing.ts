// Proves that earlier rules, alone or together, match everything that a rule does.

import { addTo } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import type { Selector } from "../instruction-select/selector.ts";
import { type Atom, allOf, type Formula, negate } from "../rules/cxx/formula.ts";
import { checkOf, intrinsicOf } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Assumptions } from "./assumptions.ts";
import type { FeatureSolver } from "./features.ts";
import { SymbolicMatch, VARIABLE } from "./symbolic-match.ts";

export interface ShadowingProof {
  readonly by: readonly Rule[];
  /** The triple or options under which the rule would not be shadowed. If empty, the rule is dead. */
  readonly missing: readonly string[];
}

/** Only rules with the same root opcode, intrinsic and type are compared. Others hardly ever shadow each other. */
function familyOf({ instructions: [root] }: Rule): string {
  return `${root.opcodes[0]} ${intrinsicOf(root)} ${checkOf(root.operands[0] ?? [], "type")?.type}`;
}

const isVariable = ({ name }: Atom): boolean => name.startsWith(VARIABLE);

export class ShadowingProver {
  readonly #selector: Selector;
  readonly #description: TargetDescription;
  readonly #features: FeatureSolver;
  readonly #familiesOf = memoized((opcode: Opcode) => {
    const families = new Map<string, Rule[]>();
    for (const rule of this.#selector.rules.rulesFor(opcode)) addTo(families, familyOf(rule), rule);
    return families;
  });

  constructor(selector: Selector, description: TargetDescription, features: FeatureSolver) {
    this.#selector = selector;
    this.#description = description;
    this.#features = features;
  }

  prove(assumptions: Assumptions): ShadowingProof | undefined {
    const { rule } = assumptions;
    const features = this.#features;
    const match = new SymbolicMatch(assumptions, this.#description);
    const shadowing = new Map<Rule, Formula>();
    for (const earlier of this.#familiesOf(rule.instructions[0].opcodes[0]).get(familyOf(rule))!) {
      if (earlier.index >= rule.index) break;
      const taken = match.matchedBy(earlier);
      if (taken.kind !== "constant" || taken.value)
        shadowing.set(earlier, allOf([features.formulaOf(earlier.features), taken]));
    }
    if (shadowing.size === 0) return undefined;

    const own = allOf([features.formulaOf(rule.features), this.#factsOf(match)]);
    const escapes = (rules: readonly Rule[]): Formula =>
      allOf([own, ...rules.map((each) => negate(shadowing.get(each)!))]);
    const isHiddenBy = (rules: readonly Rule[]): boolean =>
      features.solveAnywhere(escapes(rules)).kind === "contradictory";
    let by = [...shadowing.keys()];
    if (!isHiddenBy(by)) {
      const missing = features.missingFor(escapes(by), isVariable);
      return missing.length > 0 ? { by, missing } : undefined;
    }
    if (isHiddenBy([])) return undefined;
    for (const candidate of by.toReversed()) {
      const rest = by.filter((each) => each !== candidate);
      if (rest.length > 0 && isHiddenBy(rest)) by = rest;
    }
    return { by, missing: [] };
  }

  /** Whether the rule's predicates on some immediate exclude all values. */
  hasNoValues(assumptions: Assumptions): boolean {
    const facts = this.#factsOf(new SymbolicMatch(assumptions, this.#description));
    return this.#features.solveAnywhere(facts).kind === "contradictory";
  }

  #factsOf(match: SymbolicMatch): Formula {
    return match.facts(this.#selector.code.evaluator, this.#features.plain.situation);
  }
}
