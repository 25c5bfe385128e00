// The C++ that a target's rules need: each piece is a hook, or is evaluated, or makes its rule unavailable.

import { getOrAdd } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import { immediate, type Operand } from "../mir/operands.ts";
import { CxxEvaluator, type Evaluation } from "../rules/cxx/evaluator.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import type { CxxFunctions } from "../rules/cxx/names.ts";
import type { Answer, CodeChecks, MatchResult, Unknown } from "../rules/matcher/match.ts";
import { allChecks } from "../rules/queries.ts";
import type { CustomRenderer, Rule, Snippet } from "../rules/rule.ts";
import type { Rendered } from "./actions.ts";
import type { ComplexPattern, InstructionPredicate, TargetSelection } from "./hooks.ts";
import { constantIn, instructionApi } from "./instruction-api.ts";
import type { Selection } from "./selection.ts";
import type { SelectorTarget } from "./target.ts";

/** C++ that keeps a rule from running. */
export interface MissingCode {
  readonly kind: "feature" | "predicate" | "complex pattern" | "renderer";
  readonly name: string;
  readonly reason: string;
  /** The key under which a hooks module gives it. */
  readonly hook: string;
  /** It is a C++ name, for `conditions`. */
  readonly isCondition?: boolean;
}

const PREDICATE_NAMES = {
  code: { MI: 0, MRI: 0, VT: 0, Operands: 0 },
  leafCode: { MO: 0, Reg: 0, MRI: 0, VT: 0 },
};

const API_NAMES = instructionApi();

export function hookNamed<T>(table: Readonly<Record<string, T>> | undefined, name: string | undefined): T | undefined {
  return table && name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

export function numbersIn(list: string = ""): number[] {
  return (list.match(/-?\d+|true|false/g) ?? []).map((word) => Number(JSON.parse(word)));
}

function answerOf(outcome: Evaluation<boolean>, { name }: Snippet): Answer {
  return outcome.known ? outcome.value : { reason: `in ${name}, ${outcome.reason}` };
}

function customRenderersOf({ actions }: Rule): CustomRenderer[] {
  const renderers = [];
  for (const action of actions) {
    if (action.kind === "build") for (const each of action.operands) if (each.kind === "custom") renderers.push(each);
  }
  return renderers;
}

const noHook = (name: string): string => `the target has no hook '${name}'`;

/** The key in `conditions.definitions` for the name that `reason` blames, with a parameter for each argument in `code`. */
function definitionKey(code: string, reason: string): string | undefined {
  const name = /'([\w:]+)(?:\(\))?' (?:with these arguments )?exists only/.exec(reason)?.[1];
  const list =
    name && new RegExp(`\\b${name}\\s*\\(((?:[^()]|\\([^()]*\\))*)\\)`).exec(code)?.[1].replace(/\([^()]*\)/g, "");
  return list?.trim()
    ? `${name}(${list
        .split(",")
        .map((_, at) => `arg${at + 1}`)
        .join(", ")})`
    : name;
}

export class TargetCode {
  readonly hooks: TargetSelection;
  readonly evaluator: CxxEvaluator;

  constructor(evaluator: CxxEvaluator, hooks: TargetSelection = {}) {
    this.evaluator = evaluator;
    this.hooks = hooks;
  }

  static async of(target: SelectorTarget): Promise<TargetCode> {
    const [conditions, hooks] = await Promise.all([target.part("conditions"), target.part("selection")]);
    return new TargetCode(new CxxEvaluator(target.description.data.features, conditions), hooks);
  }

  /** Answers the matcher's C++ checks for one function. */
  checksFor(selection: Selection, situation: EvalContext): CodeChecks {
    const { evaluator } = this;
    const features = new Map<string, Answer>();
    let functions: CxxFunctions | undefined;
    const evaluate = (predicate: Snippet, variables: Record<string, unknown>): Answer => {
      functions ??= instructionApi(selection);
      const bindings = { variables: { ...variables, MRI: selection, VT: selection }, functions };
      return answerOf(evaluator.predicate(predicate.code, bindings, situation), predicate);
    };
    return {
      feature: (condition) =>
        getOrAdd(features, condition.code, (code) => answerOf(evaluator.condition(code, situation), condition)),
      immediate({ predicate }, value) {
        const constant = constantIn(value);
        return constant !== undefined && answerOf(evaluator.immediate(predicate, constant, situation), predicate);
      },
      instruction: (predicate, instruction, operands) =>
        this.#predicate(predicate)?.(selection, instruction) ??
        evaluate(predicate, { MI: instruction, Operands: operands }),
      leaf(predicate, { operands }, index) {
        const operand = operands[index];
        return operand.kind === "register" && evaluate(predicate, { MO: operand, Reg: operand.register });
      },
      complex: ({ matcher }, instruction, index) => {
        const pattern = this.#complexPattern(matcher);
        return pattern ? (pattern(selection, { instruction, index }) ?? false) : { reason: noHook(matcher) };
      },
    };
  }

  /** Runs a rule's custom renderers. Where the target has no hook, the equivalent SDNodeXForm is evaluated. */
  render({ rule, instructions }: MatchResult, selection: Selection, situation: EvalContext): Rendered | Unknown {
    const rendered = new Map<CustomRenderer, Operand>();
    for (const renderer of customRenderersOf(rule)) {
      const instruction = instructions[renderer.instruction];
      const source = instruction.operands[renderer.operand ?? 1];
      let result = hookNamed(this.hooks.renderers, renderer.renderer)?.(selection, source, instruction);
      if (result === undefined) {
        const constant = source && constantIn(source);
        const outcome = constant && this.evaluator.transform(renderer.code, constant, situation);
        if (!outcome?.known) return { reason: noHook(renderer.renderer) };
        result = outcome.value;
      }
      rendered.set(renderer, typeof result === "bigint" ? immediate(result) : result);
    }
    return rendered;
  }

  /** The C++ of a rule that has no hook and cannot be evaluated. */
  missingCode(rule: Rule): MissingCode[] {
    const { evaluator } = this;
    const found = new Map<string, MissingCode>();
    const note = (kind: MissingCode["kind"], name: string, reason: string | undefined, hook: string): void => {
      if (reason !== undefined) found.set(name, { kind, name, reason, hook });
    };
    const noteCondition = (kind: MissingCode["kind"], { name, code }: Snippet, reason: string | undefined): void => {
      if (reason !== undefined)
        found.set(name, { kind, name, reason, hook: definitionKey(code, reason) ?? name, isCondition: true });
    };
    for (const each of rule.features) noteCondition("feature", each, evaluator.whyConditionUnsupported(each.code));
    for (const check of allChecks(rule)) {
      if (check.kind === "complex") {
        if (!this.#complexPattern(check.matcher))
          note("complex pattern", check.pattern, noHook(check.matcher), check.matcher.split("<")[0].trim());
      } else if (check.kind === "constantPredicate" || check.kind === "immediatePredicate") {
        noteCondition("predicate", check.predicate, evaluator.whyUnsupported(check.predicate.code));
      } else if (check.kind === "leafCode" || (check.kind === "code" && !this.#predicate(check.predicate))) {
        const bindings = { variables: PREDICATE_NAMES[check.kind], functions: API_NAMES };
        const { name, code } = check.predicate;
        const called = /(\w+)\([^()]*\)[^(]*$/.exec(code)?.[1];
        const reason = evaluator.whyUnsupported(code, bindings);
        if (check.kind === "leafCode") noteCondition("predicate", check.predicate, reason);
        else note("predicate", name, reason, name.startsWith("anonymous_") && called ? `${called}()` : name);
      }
    }
    for (const { renderer, transform, code } of customRenderersOf(rule)) {
      if (!hookNamed(this.hooks.renderers, renderer) && evaluator.whyUnsupported(code))
        note("renderer", transform, noHook(renderer), renderer);
    }
    return [...found.values()];
  }

  /** With its template arguments applied. */
  readonly #complexPattern = memoized((matcher: string): ComplexPattern | undefined => {
    const [name, list] = matcher.split("<");
    const pattern = hookNamed(this.hooks.complexPatterns, name.trim());
    const values = numbersIn(list);
    return pattern && ((selection, root) => pattern(selection, root, ...values));
  });

  readonly #predicate = memoized(({ name, code }: Snippet): InstructionPredicate | undefined => {
    const called = Object.keys(this.hooks.predicates ?? {}).find(
      (key) => key.endsWith("()") && code.includes(key.slice(0, -1)),
    );
    const [, callee, list] = /^\s*return\s+(\w+)\(MI((?:,\s*-?\d+)*)\);\s*$/.exec(code) ?? [];
    const predicate =
      hookNamed(this.hooks.predicates, name) ??
      hookNamed(this.hooks.predicates, callee) ??
      hookNamed(this.hooks.predicates, called);
    return predicate && ((selection, instruction) => predicate(selection, instruction, ...numbersIn(list)));
  });
}
