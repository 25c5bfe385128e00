// An immediate of unknown value, as one boolean variable for each predicate that is asked about it.
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { allOf, anyOf, type EvalContext, type Formula, negate } from "../rules/cxx/formula.ts";
import type { ImmediatePredicate } from "../rules/rule.ts";
import { variableIs } from "./features.ts";
import { comparisonsOf, representatives } from "./ranges.ts";

export function equalTo(value: string): ImmediatePredicate {
  return { name: value, code: `return Imm == ${value};`, input: "int64_t" };
}

export class SymbolicImmediate {
  readonly #name: string;
  readonly #width: number | undefined;
  readonly #own: readonly Formula[];
  readonly #asked = new Map<string, ImmediatePredicate>();

  /** `own` are the predicates that are known to hold. */
  constructor(name: string, width: number | undefined, own: readonly ImmediatePredicate[]) {
    this.#name = name;
    this.#width = width;
    this.#own = own.map((predicate) => this.satisfies(predicate));
  }

  satisfies(predicate: ImmediatePredicate): Formula {
    const key = `${this.#name} ${predicate.input} ${predicate.code}`;
    this.#asked.set(key, predicate);
    return variableIs(key, "true");
  }

  /** How the variables constrain each other. Only plain comparisons are related, and they ignore `situation`. */
  facts(evaluator: CxxEvaluator, situation: EvalContext): Formula {
    const width = this.#width;
    const plain = [...this.#asked.values()].filter((predicate) => comparisonsOf(predicate, evaluator));
    const comparisons = plain.flatMap((predicate) => comparisonsOf(predicate, evaluator)!);
    const values = width && representatives(comparisons, width);
    if (!values) return allOf(this.#own);
    const answersFor = (value: bigint): Formula[] =>
      plain.flatMap((predicate) => {
        const outcome = evaluator.immediate(predicate, { width, bits: BigInt.asUintN(width, value) }, situation);
        return outcome.known ? (outcome.value ? this.satisfies(predicate) : negate(this.satisfies(predicate))) : [];
      });
    return allOf([...this.#own, anyOf(values.map((value) => allOf(answersFor(value))))]);
  }
}
