// Builds one candidate test, and asks the selector's own matcher which rule selects its root.

import { getOrAdd } from "../../support/maps.ts";
import { Selection, type SelectionSettings } from "../instruction-select/selection.ts";
import type { Selector } from "../instruction-select/selector.ts";
import { isTriviallyDead } from "../mir/analysis/dead.ts";
import { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { MachineModule } from "../mir/module.ts";
import { firstProblem } from "../mir/verify/verify.ts";
import { describeMismatch } from "../rules/matcher/explain.ts";
import { type CodeChecks, compareWithRule, type MatchResult, type Mismatch, tryRule } from "../rules/matcher/match.ts";
import { bankForClass, bankOf } from "../rules/matcher/values.ts";
import { ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import type { Bindings } from "./bindings.ts";
import { type Choice, Chooser, NoOption, type Picks } from "./choices.ts";
import type { FunctionConfig } from "./features.ts";
import type { TargetExamples } from "./hooks.ts";
import { ImmediateSolver } from "./immediates.ts";
import { RegisterFiles } from "./registers.ts";
import { emitTest, type TestBody } from "./test-body.ts";
import { TestBuilder } from "./test-builder.ts";
import type { TestContext } from "./writer.ts";

/** Everything that determines a test. */
export interface TestSpec {
  readonly rule: Rule;
  readonly bindings: Bindings;
  readonly config: FunctionConfig;
  readonly picks: Picks;
}

/** Why a test does not reach its rule. With only `unknown` and `maybeHidden` it is kept, as unconfirmed. */
export type Obstacle = { readonly text: string } & (
  | { readonly kind: "unbuilt" | "erased" | "hook" | "narrow" }
  | { readonly kind: "invalid"; readonly matched: readonly Instruction[] }
  | { readonly kind: "miss" | "unknown"; readonly miss: Mismatch }
  | { readonly kind: "hidden" | "bankless" | "maybeHidden"; readonly by: Rule }
);

export interface Trial {
  readonly spec: TestSpec;
  readonly choices: readonly Choice[];
  readonly body?: TestBody;
  readonly obstacles: readonly Obstacle[];
}

export interface TrialScope {
  readonly selector: Selector;
  readonly settings: SelectionSettings;
  readonly examples: TargetExamples;
  readonly usesAbi: boolean;
}

/** Whether the rule asked for the bank of a class that has none. LLVM asserts there, or else misbehaves. */
function asksForMissingBank({ instructions, misses }: MatchResult): boolean {
  const miss = misses.at(-1);
  if (miss?.kind !== "operand" || miss.check.kind !== "bank") return false;
  const instruction = instructions[miss.at];
  const { fn } = instruction;
  const operand = instruction.operands[miss.operand];
  if (operand.kind !== "register") return false;
  return !bankOf(fn, operand.register) || !bankForClass(fn.module, miss.check.registerClass);
}

/** LLVM checks this after selection, but only if it has assertions. */
function narrowResult({ actions }: Rule, root: Instruction): Obstacle | undefined {
  const { description, registers, subtarget } = root.fn;
  const type = root.defCount > 0 ? registers.typeOf(root.register(0)) : undefined;
  for (const action of actions) {
    if (!type || action.kind !== "constrain" || action.built !== 0 || action.operand !== 0) continue;
    const bits = description.classSize(description.registerClass(action.registerClass)!, subtarget.hardwareMode);
    const text = `it puts ${type.name} in ${action.registerClass}, which an llc with assertions refuses`;
    if (bits < type.bits) return { kind: "narrow", text };
  }
  return undefined;
}

/** `matched` is parallel to the rule's instructions. Testgen's own COPYs are always valid, so they are not verified. */
function invalidity(all: readonly Instruction[], matched: readonly Instruction[]): Obstacle[] | undefined {
  const problem = firstProblem(all.filter(({ opcode }) => opcode !== "COPY"));
  return problem && [{ kind: "invalid", matched, text: `the verifier rejects it: ${problem.message}` }];
}

export class TrialRunner {
  readonly #module: MachineModule;
  readonly #scope: TrialScope;
  readonly #immediates: ImmediateSolver;
  readonly #files = new Map<number, RegisterFiles>();
  readonly #contexts = new Map<FunctionConfig, TestContext>();
  /** One for each config, so that all its tests share the cached answers. */
  readonly #featureChecks = new Map<FunctionConfig, CodeChecks["feature"]>();

  constructor(module: MachineModule, scope: TrialScope) {
    this.#module = module;
    this.#scope = scope;
    this.#immediates = new ImmediateSolver(scope.selector.code.evaluator);
  }

  try(spec: TestSpec): Trial {
    const { rule, bindings, config, picks } = spec;
    const fn = new MachineFunction(this.#module, config.ir, config.situation.subtarget);
    const chooser = new Chooser(picks);
    try {
      const { body, matched } = new TestBuilder(rule, bindings, this.#contextFor(fn, config), chooser);
      const filled = emitTest(fn, body);
      const instructions = matched.map((operation) => filled[body.operations.indexOf(operation)]);
      const obstacles = invalidity(filled, instructions) ?? this.#judge(spec, instructions[0]);
      return { spec, choices: chooser.choices, body, obstacles };
    } catch (error) {
      if (!(error instanceof NoOption)) throw error;
      return { spec, choices: chooser.choices, obstacles: [{ kind: "unbuilt", text: error.message }] };
    }
  }

  #contextFor(fn: MachineFunction, config: FunctionConfig): TestContext {
    return getOrAdd(this.#contexts, config, ({ situation }) => {
      const { description, dataLayout } = fn;
      const { examples, usesAbi } = this.#scope;
      const files = getOrAdd(this.#files, fn.subtarget.hardwareMode, () => new RegisterFiles(fn, examples.banks));
      return {
        module: this.#module,
        description,
        dataLayout,
        files,
        examples,
        usesAbi,
        immediates: this.#immediates,
        situation,
      };
    });
  }

  #judge({ rule, config }: TestSpec, root: Instruction): Obstacle[] {
    const { selector, settings } = this.#scope;
    const selection = new Selection(root.fn, settings, selector.code.hooks, () => true);
    const checks = this.#checksFor(selection, config);
    const own = compareWithRule(rule, root, checks);
    const misses = own.misses.filter((miss) => !miss.unknown);
    if (misses.length > 0) return misses.map((miss) => ({ kind: "miss", miss, text: describeMismatch(own, miss) }));
    if (isTriviallyDead(root))
      return [{ kind: "erased", text: `nothing needs the ${root.opcode}, so it is erased first` }];

    const obstacle = narrowResult(rule, root) ?? this.#hookObstacle(selection, root);
    if (obstacle) return [obstacle];
    const unknowns = own.misses.map((miss): Obstacle => ({ kind: "unknown", miss, text: miss.unknown!.reason }));
    return [...this.#earlierRules(rule, root, checks), ...unknowns];
  }

  #hookObstacle(selection: Selection, root: Instruction): Obstacle | undefined {
    const { selector } = this.#scope;
    const { opcode } = root;
    const refusal = selector.code.hooks.refuses?.(selection);
    if (refusal) return { kind: "hook", text: refusal };
    const hook = selection.before(root, () => selector.before.run(selection, root));
    if (hook) return { kind: "hook", text: `the hook '${hook.name}' takes it first` };
    return root.opcode === opcode ? undefined : { kind: "hook", text: `a hook turns it into ${root.opcode} first` };
  }

  #earlierRules(rule: Rule, root: Instruction, checks: CodeChecks): Obstacle[] {
    const certain: Obstacle[] = [];
    const possible: Obstacle[] = [];
    for (const by of this.#scope.selector.tree.candidates(root)) {
      if (by.index >= rule.index) break;
      const attempt = tryRule(by, root, checks);
      const unknown = attempt.misses.at(0)?.unknown;
      if (attempt.misses.length === 0) certain.push({ kind: "hidden", by, text: `${ruleName(by)} takes it first` });
      else if (attempt.misses.every((miss) => miss.unknown)) {
        possible.push({ kind: "maybeHidden", by, text: `an earlier rule may take it first: ${unknown?.reason}` });
      } else if (asksForMissingBank(attempt)) {
        const text = `${ruleName(by)} first asks for the bank of a class that has none`;
        certain.push({ kind: "bankless", by, text });
      }
    }
    return [...certain, ...possible];
  }

  #checksFor(selection: Selection, config: FunctionConfig): CodeChecks {
    const checks = this.#scope.selector.code.checksFor(selection, config.situation);
    checks.feature = getOrAdd(this.#featureChecks, config, () => checks.feature.bind(checks));
    return checks;
  }
}
