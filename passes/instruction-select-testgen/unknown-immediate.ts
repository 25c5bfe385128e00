// One immediate of a rule as a set of variables: for each predicate that anyone asks about, whether it holds.
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { combine, type EvalContext, type Formula, negate } from "../rules/cxx/formula.ts";
import type { ImmediatePredicate } from "../rules/rule.ts";
import { variableIs } from "./features.ts";
import { representatives, stepsOf } from "./ranges.ts";

export function equalTo(value: string): ImmediatePredicate {
  return { name: value, code: `return Imm == ${value};`, input: "int64_t" };
}

export class UnknownImmediate {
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

  /** How the answers to all that has been asked hang together. Comparisons do not look at the situation. */
  facts(evaluator: CxxEvaluator, situation: EvalContext): Formula {
    const width = this.#width;
    const plain = [...this.#asked.values()].filter((predicate) => stepsOf(predicate, evaluator));
    const values =
      width &&
      representatives(
        plain.flatMap((predicate) => stepsOf(predicate, evaluator)!),
        width,
      );
    if (!values) return combine("and", this.#own);
    const answersFor = (value: bigint): Formula[] =>
      plain.flatMap((predicate) => {
        const outcome = evaluator.immediate(predicate, { width, bits: BigInt.asUintN(width, value) }, situation);
        return outcome.known ? (outcome.value ? this.satisfies(predicate) : negate(this.satisfies(predicate))) : [];
      });
    return combine("and", [
      ...this.#own,
      combine(
        "or",
        values.map((value) => combine("and", answersFor(value))),
      ),
    ]);
  }
}
