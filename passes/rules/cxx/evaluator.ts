// Evaluates the C++ in a target's .td files, or says why it cannot.
import { getOrAdd } from "../../../support/maps.ts";
import type { Feature } from "../../target/data.ts";
import type { ImmediatePredicate } from "../rule.ts";
import { atomHolds, type EvalContext, type Formula, formulaOf, leavesOf } from "./formula.ts";
import type { ApFloat, ApInt, TargetConditions } from "./hooks.ts";
import { Interpreter } from "./interpreter.ts";
import { type CxxFunctions, NameTable, unknownName } from "./names.ts";
import { nodesOf, type Statement } from "./syntax.ts";
import { apInt, asInteger, CannotEvaluate, integer, isTrue, type Value } from "./values.ts";

export type Evaluation<T> =
  { readonly known: true; readonly value: T } | { readonly known: false; readonly reason: string };

/** A G_CONSTANT's or G_FCONSTANT's value. An immediate operand has a width of 64. */
export type Constant = ApInt | ApFloat;

/** What a caller supplies to a snippet that looks at instructions. */
export interface SnippetScope {
  /** Opaque values, such as `MI` and `MRI`. */
  readonly variables?: Readonly<Record<string, unknown>>;
  /** By C++ name. A method of an opaque value is `.getFlag`, and a constant is a function that takes nothing. */
  readonly functions?: CxxFunctions;
}

const RECEIVERS = ["context", "opaque", "APInt", "APFloat"];

/** Keep one for each target: it remembers what it has parsed. */
export class CxxEvaluator {
  readonly #names: NameTable;
  readonly #formulas = new Map<string, Formula>();

  constructor(features: readonly Feature[], conditions: TargetConditions = {}) {
    this.#names = new NameTable(features, conditions);
  }

  /** A Predicate's CondString. */
  condition(code: string, situation: EvalContext): Evaluation<boolean> {
    return attempt(() => isTrue(this.#run(code, {}, situation)));
  }

  /** A CondString as a boolean formula, which holds for any subtarget and function. */
  formula(code: string): Formula {
    return getOrAdd(this.#formulas, code, () =>
      formulaOf((ask) => isTrue(new Interpreter(this.#names, {}, ask).run(code, []))),
    );
  }

  /** An ImmLeaf's code, which sees `Imm` as the given type, or a PatLeaf's, which sees the node `N`. */
  immediate(
    { code, input }: Omit<ImmediatePredicate, "name">,
    constant: Constant,
    situation: EvalContext,
  ): Evaluation<boolean> {
    const node = valueOf(constant);
    const isNarrowed = input === "int64_t" && node.kind === "APInt";
    const immediate = isNarrowed ? integer(BigInt.asIntN(node.width, node.bits), { width: 64, signed: true }) : node;
    return attempt(() => isTrue(this.#run(code, { Imm: immediate, N: node }, situation)));
  }

  /** An SDNodeXForm's code. The result is sign-extended from the type that the code gives it. */
  transform(code: string, constant: Constant, situation: EvalContext): Evaluation<bigint> {
    return attempt(() => asInteger(this.#run(code, { N: valueOf(constant) }, situation)).value);
  }

  /** A GISelPredicateCode or GISelLeafPredicateCode. */
  predicate(code: string, { variables = {}, functions }: SnippetScope, situation: EvalContext): Evaluation<boolean> {
    const values = Object.entries(variables).map(([name, value]) => [name, { kind: "opaque", value }] as const);
    return attempt(() => isTrue(this.#run(code, Object.fromEntries(values), situation, functions)));
  }

  /** Why a condition cannot be evaluated in some situation, or `undefined` if it always can. */
  whyConditionUnsupported(code: string): string | undefined {
    return leavesOf(this.formula(code)).find((leaf) => leaf.kind === "unknown")?.reason;
  }

  /**
   * The same for the other kinds of snippet, judged by their syntax and the names in them. With no bindings they see
   * `Imm` and `N`. Only the names of `variables` matter.
   */
  whyUnsupported(
    code: string,
    { variables = { Imm: 0, N: 0 }, functions = {} }: SnippetScope = {},
  ): string | undefined {
    const outcome = attempt(() => {
      const nodes = [...nodesOf(this.#names.parse(code))];
      const declared = nodes.flatMap((node) => (node.kind === "declare" ? node.name : []));
      const locals = new Set([...Object.keys(variables), ...declared]);
      for (const node of nodes) {
        if (node.kind !== "reference" || (!node.object && !node.args && locals.has(node.name))) continue;
        const receivers = node.object ? RECEIVERS : ["context"];
        if (!receivers.some((receiver) => this.#names.lookUp(node, receiver, functions))) throw unknownName(node);
      }
    });
    return outcome.known ? undefined : outcome.reason;
  }

  syntax(code: string): Evaluation<Statement> {
    return attempt(() => this.#names.parse(code));
  }

  /** The integers written in a snippet, template arguments included: where to look for values that satisfy it. */
  constantsIn(code: string): bigint[] {
    const parsed = this.syntax(code);
    const literals = parsed.known ? [...nodesOf(parsed.value)].filter((node) => node.kind === "literal") : [];
    return [...new Set(literals.flatMap(({ value }) => (value.kind === "integer" ? value.value : [])))];
  }

  #run(code: string, variables: Record<string, Value>, situation: EvalContext, functions: CxxFunctions = {}): Value {
    const interpreter = new Interpreter(this.#names, functions, (atom) => atomHolds(atom, situation));
    return interpreter.run(code, Object.entries(variables));
  }
}

function valueOf(constant: Constant): Value {
  return "format" in constant
    ? { kind: "APFloat", format: constant.format, bits: constant.bits }
    : apInt(constant.width, constant.bits);
}

function attempt<T>(compute: () => T): Evaluation<T> {
  try {
    return { known: true, value: compute() };
  } catch (error) {
    if (error instanceof CannotEvaluate) return { known: false, reason: error.message };
    throw error;
  }
}
