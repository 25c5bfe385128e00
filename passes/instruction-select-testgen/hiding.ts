// Proves that earlier rules, alone or together, leave a rule nothing to match.

import type { Selector } from "../instruction-select/selector.ts";
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { type Atom, combine, type Formula, negate } from "../rules/cxx/formula.ts";
import { checkOf, intrinsicOf } from "../rules/queries.ts";
import type { LoadedRules, Rule } from "../rules/rule.ts";
import type { TargetDescription } from "../target/description.ts";
import type { FeatureSolver } from "./features.ts";
import type { Premises } from "./premises.ts";
import { Match, VARIABLE } from "./shadows.ts";

export interface Hiding {
  readonly by: readonly Rule[];
  /** What this run lacks that would uncover the rule. If nothing would, the rule is dead. */
  readonly lacked: readonly string[];
}

/** Rules that differ in this hardly ever hide each other. */
function familyOf({ instructions: [root] }: Rule): string {
  return `${root.opcodes[0]} ${intrinsicOf(root)} ${checkOf(root.operands[0] ?? [], "type")?.type}`;
}

const isVariable = ({ name }: Atom): boolean => name.startsWith(VARIABLE);

export class HidingProver {
  readonly #rules: LoadedRules;
  readonly #evaluator: CxxEvaluator;
  readonly #description: TargetDescription;
  readonly #features: FeatureSolver;
  readonly #families = new Map<string, Rule[]>();

  constructor({ rules, code }: Selector, description: TargetDescription, features: FeatureSolver) {
    this.#rules = rules;
    this.#evaluator = code.evaluator;
    this.#description = description;
    this.#features = features;
  }

  prove(premises: Premises): Hiding | undefined {
    const { rule } = premises;
    const features = this.#features;
    const match = new Match(premises, this.#description);
    const takers = new Map<Rule, Formula>();
    for (const earlier of this.#familyOf(rule)) {
      if (earlier.index >= rule.index) break;
      const taken = match.takenBy(earlier);
      if (taken.kind !== "constant" || taken.value)
        takers.set(earlier, combine("and", [features.formulaOf(earlier.features), taken]));
    }
    if (takers.size === 0) return undefined;

    const own = combine("and", [features.formulaOf(rule.features), this.#factsOf(match)]);
    const escapes = (rules: readonly Rule[]): Formula =>
      combine("and", [own, ...rules.map((each) => negate(takers.get(each)!))]);
    const isHiddenBy = (rules: readonly Rule[]): boolean =>
      features.solveAnywhere(escapes(rules)).kind === "contradictory";
    let by = [...takers.keys()];
    if (!isHiddenBy(by)) {
      const lacked = features.lackedBy(escapes(by), isVariable);
      return lacked.length > 0 ? { by, lacked } : undefined;
    }
    if (isHiddenBy([])) return undefined;
    for (const candidate of by.toReversed()) {
      const rest = by.filter((each) => each !== candidate);
      if (rest.length > 0 && isHiddenBy(rest)) by = rest;
    }
    return { by, lacked: [] };
  }

  /** Whether the rule's predicates on some immediate exclude all values. */
  hasNoValues(premises: Premises): boolean {
    return this.#features.solveAnywhere(this.#factsOf(new Match(premises, this.#description))).kind === "contradictory";
  }

  #factsOf(match: Match): Formula {
    return match.facts(this.#evaluator, this.#features.plain.situation);
  }

  #familyOf(rule: Rule): readonly Rule[] {
    const family = familyOf(rule);
    if (!this.#families.has(family)) {
      for (const each of this.#rules.rulesFor(rule.instructions[0].opcodes[0])) {
        const key = familyOf(each);
        if (!this.#families.get(key)?.push(each)) this.#families.set(key, [each]);
      }
    }
    return this.#families.get(family)!;
  }
}
