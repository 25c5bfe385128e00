// Builds one function for a rule, and asks the selector's own matcher what would take its root.

import { Selection, type SelectionSettings } from "../instruction-select/selection.ts";
import type { Selector } from "../instruction-select/selector.ts";
import { isTriviallyDead } from "../mir/analysis/dead.ts";
import { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { MachineModule } from "../mir/module.ts";
import { firstProblem } from "../mir/verify/verify.ts";
import { describeMismatch } from "../rules/matcher/explain.ts";
import { type CodeChecks, compareWithRule, type MatchResult, type Mismatch, tryRule } from "../rules/matcher/match.ts";
import { bankOf } from "../rules/matcher/values.ts";
import { ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { type Choice, Chooser, NoOption, type Picks } from "./choices.ts";
import { type Draft, fill } from "./draft.ts";
import type { Setting } from "./features.ts";
import type { TargetExamples } from "./hooks.ts";
import { ImmediateSolver } from "./immediates.ts";
import { RegisterFiles } from "./registers.ts";
import { Sketch, type SketchKit } from "./sketch.ts";
import type { Slots } from "./slots.ts";

/** All that decides a test's function. */
export interface Recipe {
  readonly rule: Rule;
  readonly slots: Slots;
  readonly setting: Setting;
  readonly picks: Picks;
}

/** What stands between a function and its rule. The last two leave it a test, though an unconfirmed one. */
export type Obstacle = { readonly text: string } & (
  | { readonly kind: "unbuilt" | "erased" | "hook" | "narrow" }
  | { readonly kind: "invalid"; readonly matched: readonly Instruction[] }
  | { readonly kind: "miss" | "unknown"; readonly miss: Mismatch }
  | { readonly kind: "hidden" | "bankless" | "maybeHidden"; readonly by: Rule }
);

export interface Trial {
  readonly recipe: Recipe;
  readonly choices: readonly Choice[];
  readonly draft?: Draft;
  readonly obstacles: readonly Obstacle[];
}

export interface TrialScope {
  readonly selector: Selector;
  readonly settings: SelectionSettings;
  readonly examples: TargetExamples;
  readonly usesAbi: boolean;
}

/** LLVM has no answer for the bank of such a class: with assertions it stops, and without them anything may happen. */
function asksForMissingBank({ instructions, misses }: MatchResult): boolean {
  const miss = misses.at(-1);
  if (miss?.kind !== "operand" || miss.check.kind !== "bank") return false;
  const instruction = instructions[miss.at];
  const { fn } = instruction;
  const operand = instruction.operands[miss.operand];
  if (operand.kind !== "register") return false;
  return (
    !bankOf(fn, operand.register) ||
    !fn.description.bankOfClass(fn.description.registerClass(miss.check.registerClass)!)
  );
}

/** LLVM checks this after selection, but only if it has assertions. */
function narrowResult({ actions }: Rule, root: Instruction): Obstacle | undefined {
  const { description, registers, subtarget } = root.fn;
  const type = root.defCount > 0 ? registers.typeOf(root.register(0)) : undefined;
  for (const action of actions) {
    if (!type || action.kind !== "constrain" || action.built !== 0 || action.operand !== 0) continue;
    const bits = description.classSize(description.registerClass(action.registerClass)!, subtarget.hardwareMode);
    if (bits < type.bits) {
      return {
        kind: "narrow",
        text: `it puts ${type.name} in ${action.registerClass}, which an llc with assertions refuses`,
      };
    }
  }
  return undefined;
}

/** `matched` is parallel to the rule's instructions. Testgen's own COPYs are always valid, so they are not verified. */
function invalidity(all: readonly Instruction[], matched: readonly Instruction[]): Obstacle[] | undefined {
  const problem = firstProblem(all.filter(({ opcode }) => opcode !== "COPY"));
  return problem && [{ kind: "invalid", matched, text: `the verifier rejects it: ${problem.message}` }];
}

export class Workbench {
  readonly #module: MachineModule;
  readonly #scope: TrialScope;
  readonly #immediates: ImmediateSolver;
  readonly #files = new Map<number, RegisterFiles>();
  readonly #kits = new Map<Setting, SketchKit>();
  /** Each keeps its answers, which are the same for all functions of one setting. */
  readonly #featureChecks = new Map<Setting, CodeChecks["feature"]>();

  constructor(module: MachineModule, scope: TrialScope) {
    this.#module = module;
    this.#scope = scope;
    this.#immediates = new ImmediateSolver(scope.selector.code.evaluator);
  }

  try(recipe: Recipe): Trial {
    const { rule, slots, setting, picks } = recipe;
    const fn = new MachineFunction(this.#module, setting.ir, setting.situation.subtarget);
    const chooser = new Chooser(picks);
    try {
      const { draft, matched } = new Sketch(rule, slots, this.#kitFor(fn, setting), chooser);
      const filled = fill(fn, draft);
      const instructions = matched.map((operation) => filled[draft.operations.indexOf(operation)]);
      const obstacles = invalidity(filled, instructions) ?? this.#judge(recipe, instructions[0]);
      return { recipe, choices: chooser.choices, draft, obstacles };
    } catch (error) {
      if (!(error instanceof NoOption)) throw error;
      return { recipe, choices: chooser.choices, obstacles: [{ kind: "unbuilt", text: error.message }] };
    }
  }

  #kitFor(fn: MachineFunction, setting: Setting): SketchKit {
    if (!this.#kits.has(setting)) {
      const {
        description,
        dataLayout,
        subtarget: { hardwareMode },
      } = fn;
      const { examples, usesAbi } = this.#scope;
      const files = this.#files.get(hardwareMode) ?? new RegisterFiles(fn);
      this.#files.set(hardwareMode, files);
      this.#kits.set(setting, {
        description,
        dataLayout,
        files,
        examples,
        usesAbi,
        immediates: this.#immediates,
        situation: setting.situation,
      });
    }
    return this.#kits.get(setting)!;
  }

  #judge({ rule, setting }: Recipe, root: Instruction): Obstacle[] {
    const { selector, settings } = this.#scope;
    const selection = new Selection(root.fn, settings, selector.code.hooks, () => true);
    const checks = this.#checksFor(selection, setting);
    const own = compareWithRule(rule, root, checks);
    const obstacles = own.misses.map(
      (miss): Obstacle =>
        miss.unknown
          ? { kind: "unknown", miss, text: miss.unknown.reason }
          : { kind: "miss", miss, text: describeMismatch(own, miss) },
    );
    if (obstacles.some(({ kind }) => kind === "miss")) return obstacles.filter(({ kind }) => kind === "miss");
    if (isTriviallyDead(root))
      return [{ kind: "erased", text: `nothing needs the ${root.opcode}, so it is erased first` }];

    const narrow = narrowResult(rule, root);
    if (narrow) return [narrow];

    const { opcode } = root;
    const refusal = selector.code.hooks.refuses?.(selection);
    const hook = refusal ? undefined : selection.before(root, () => selector.before.run(selection, root));
    if (refusal || hook || root.opcode !== opcode) {
      const text =
        refusal ?? (hook ? `the hook '${hook.name}' takes it first` : `a hook turns it into ${root.opcode} first`);
      return [{ kind: "hook", text }];
    }
    return [...this.#earlierRules(rule, root, checks), ...obstacles];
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
        certain.push({
          kind: "bankless",
          by,
          text: `${ruleName(by)} first asks for the bank of a class that has none`,
        });
      }
    }
    return [...certain, ...possible];
  }

  #checksFor(selection: Selection, setting: Setting): CodeChecks {
    const checks = this.#scope.selector.code.checksFor(selection, setting.situation);
    if (!this.#featureChecks.has(setting)) this.#featureChecks.set(setting, checks.feature.bind(checks));
    checks.feature = this.#featureChecks.get(setting)!;
    return checks;
  }
}
