// Evaluates the C++ in a target's .td files, or says why it cannot.
import type { Feature } from "../../target/data.ts";
import { type Atom, atomHolds, type Formula, formulaOf, leavesOf, type Situation } from "./formula.ts";
import type { ApFloat, ApInt, TargetConditions } from "./hooks.ts";
import { Interpreter } from "./interpreter.ts";
import { Names, type NativeFunctions, unknownName } from "./names.ts";
import { nodesOf, type Statement } from "./syntax.ts";
import { apInt, asInteger, CannotEvaluate, integer, isTrue, type Value } from "./values.ts";

export type Outcome<T> =
  { readonly known: true; readonly value: T } | { readonly known: false; readonly reason: string };

/** A G_CONSTANT's or G_FCONSTANT's value. An immediate operand has a width of 64. */
export type Constant = ApInt | ApFloat;

/** What a caller supplies to a snippet that looks at instructions. */
export interface Bindings {
  /** Opaque values, such as `MI` and `MRI`. */
  readonly variables?: Readonly<Record<string, unknown>>;
  /** By C++ name. A method of an opaque value is `.getFlag`, and a constant is a function that takes nothing. */
  readonly functions?: NativeFunctions;
}

const RECEIVERS = ["context", "opaque", "APInt", "APFloat"];

/** Keep one for each target: it remembers what it has parsed. */
export class CxxEvaluator {
  readonly #names: Names;
  readonly #formulas = new Map<string, Formula>();

  constructor(features: readonly Feature[], conditions: TargetConditions = {}) {
    this.#names = new Names(features, conditions);
  }

  /** A Predicate's CondString. */
  condition(code: string, situation: Situation): Outcome<boolean> {
    return attempt(() => isTrue(this.#run(code, [], situation)));
  }

  /** The same condition, for every situation at once. */
  formula(code: string): Formula {
    let formula = this.#formulas.get(code);
    if (!formula) {
      formula = formulaOf((ask) => isTrue(new Interpreter(this.#names, {}, ask).run(code, [])));
      this.#formulas.set(code, formula);
    }
    return formula;
  }

  /** An ImmLeaf's code, which sees `Imm` as the given type, or a PatLeaf's, which sees the node `N`. */
  immediate(
    { code, input }: { readonly code: string; readonly input: "int64_t" | "APInt" | "APFloat" },
    constant: Constant,
    situation: Situation,
  ): Outcome<boolean> {
    const node = valueOf(constant);
    const isNarrowed = input === "int64_t" && node.kind === "APInt";
    const immediate = isNarrowed ? integer(BigInt.asIntN(node.width, node.bits), { width: 64, signed: true }) : node;
    return attempt(() =>
      isTrue(
        this.#run(
          code,
          [
            ["Imm", immediate],
            ["N", node],
          ],
          situation,
        ),
      ),
    );
  }

  /** An SDNodeXForm's code. The result is sign-extended from the type that the code gives it. */
  transform(code: string, constant: Constant, situation: Situation): Outcome<bigint> {
    return attempt(() => asInteger(this.#run(code, [["N", valueOf(constant)]], situation)).value);
  }

  /** A GISelPredicateCode or GISelLeafPredicateCode. */
  predicate(code: string, { variables = {}, functions }: Bindings, situation: Situation): Outcome<boolean> {
    const values = Object.entries(variables).map(([name, value]) => [name, { kind: "opaque", value }] as const);
    return attempt(() => isTrue(this.#run(code, values, situation, functions)));
  }

  /** Why a condition cannot be evaluated in some situation, or `undefined` if it always can. */
  whyNotCondition(code: string): string | undefined {
    return leavesOf(this.formula(code)).find((leaf) => leaf.kind === "unknown")?.reason;
  }

  /**
   * The same for the other kinds of snippet, judged by their syntax and the names in them. With no bindings they see
   * `Imm` and `N`. Only the names of `variables` matter.
   */
  whyNot(code: string, { variables = { Imm: 0, N: 0 }, functions = {} }: Bindings = {}): string | undefined {
    const outcome = attempt(() => {
      const nodes = [...nodesOf(this.#names.parse(code))];
      const locals = new Set([
        ...Object.keys(variables),
        ...nodes.flatMap((node) => (node.kind === "declare" ? node.name : [])),
      ]);
      for (const node of nodes) {
        if (node.kind !== "reference" || (!node.object && !node.args && locals.has(node.name))) continue;
        const receivers = node.object ? RECEIVERS : ["context"];
        if (!receivers.some((receiver) => this.#names.lookUp(node, receiver, functions))) throw unknownName(node);
      }
    });
    return outcome.known ? undefined : outcome.reason;
  }

  syntax(code: string): Outcome<Statement> {
    return attempt(() => this.#names.parse(code));
  }

  /** The integers written in a snippet, template arguments included: where to look for values that satisfy it. */
  constantsIn(code: string): bigint[] {
    const parsed = this.syntax(code);
    const literals = parsed.known ? [...nodesOf(parsed.value)].filter((node) => node.kind === "literal") : [];
    return [...new Set(literals.flatMap(({ value }) => (value.kind === "integer" ? value.value : [])))];
  }

  #run(
    code: string,
    variables: Iterable<readonly [string, Value]>,
    situation: Situation,
    functions: NativeFunctions = {},
  ): Value {
    return new Interpreter(this.#names, functions, (atom: Atom) => atomHolds(atom, situation)).run(code, variables);
  }
}

function valueOf(constant: Constant): Value {
  return "format" in constant
    ? { kind: "APFloat", format: constant.format, bits: constant.bits }
    : apInt(constant.width, constant.bits);
}

function attempt<T>(compute: () => T): Outcome<T> {
  try {
    return { known: true, value: compute() };
  } catch (error) {
    if (error instanceof CannotEvaluate) return { known: false, reason: error.message };
    throw error;
  }
}
