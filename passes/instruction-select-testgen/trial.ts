// Builds one function for a rule, and asks the selector's own matcher what would take its root.
import { Selection, type SelectionSettings } from "../instruction-select/selection.ts";
import type { Selector } from "../instruction-select/selector.ts";
import { isTriviallyDead } from "../mir/analysis/dead.ts";
import { MachineFunction } from "../mir/function.ts";
import type { Instruction } from "../mir/instruction.ts";
import type { MachineModule } from "../mir/module.ts";
import { firstProblem } from "../mir/verify/verify.ts";
import { bankOf } from "../rules/matcher/banks.ts";
import { describeMiss } from "../rules/matcher/explain.ts";
import { type Attempt, type CodeChecks, compareWithRule, type Miss, tryRule } from "../rules/matcher/match.ts";
import type { Rule } from "../rules/rule.ts";
import { type Choice, Chooser, NoOption, type Picks } from "./choices.ts";
import type { Setting } from "./features.ts";
import type { TargetExamples } from "./hooks.ts";
import { ImmediateSolver } from "./immediates.ts";
import { RegisterFiles } from "./registers.ts";
import { type SketchKit, sketch } from "./sketch.ts";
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
  | { readonly kind: "unbuilt" | "erased" | "hook" }
  | { readonly kind: "invalid"; readonly at: number | undefined }
  | { readonly kind: "miss" | "unknown"; readonly miss: Miss }
  | { readonly kind: "hidden" | "bankless" | "maybeHidden"; readonly by: Rule }
);

export interface Trial {
  readonly recipe: Recipe;
  readonly choices: readonly Choice[];
  readonly obstacles: readonly Obstacle[];
}

export interface TrialScope {
  readonly selector: Selector;
  readonly settings: SelectionSettings;
  readonly examples: TargetExamples;
  readonly usesAbi: boolean;
}

export function ruleName({ index, id }: Rule): string {
  return `rule ${index} (id ${id})`;
}

/** LLVM has no answer for the bank of such a class: with assertions it stops, and without them anything may happen. */
function asksForMissingBank({ instructions, misses }: Attempt): boolean {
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

export class Workbench {
  readonly #module: MachineModule;
  readonly #scope: TrialScope;
  readonly #immediates: ImmediateSolver;
  readonly #files = new Map<number, RegisterFiles>();
  /** Each keeps its answers, which are the same for all functions of one setting. */
  readonly #featureChecks = new Map<Setting, CodeChecks["feature"]>();

  constructor(module: MachineModule, scope: TrialScope) {
    this.#module = module;
    this.#scope = scope;
    this.#immediates = new ImmediateSolver(scope.selector.code.evaluator);
  }

  /** Fills an empty function that has the recipe's setting. */
  build(
    fn: MachineFunction,
    { rule, slots, setting, picks }: Recipe,
    chooser = new Chooser(picks),
  ): readonly Instruction[] {
    const mode = fn.subtarget.hardwareMode;
    if (!this.#files.has(mode)) this.#files.set(mode, new RegisterFiles(fn));
    const kit: SketchKit = {
      ...this.#scope,
      files: this.#files.get(mode)!,
      immediates: this.#immediates,
      situation: setting.situation,
    };
    return sketch(fn, rule, slots, kit, chooser);
  }

  try(recipe: Recipe): Trial {
    const { ir, situation } = recipe.setting;
    const fn = new MachineFunction(this.#module, ir, situation.subtarget);
    const chooser = new Chooser(recipe.picks);
    try {
      return { recipe, choices: chooser.choices, obstacles: this.#judge(recipe, this.build(fn, recipe, chooser)) };
    } catch (error) {
      if (!(error instanceof NoOption)) throw error;
      return { recipe, choices: chooser.choices, obstacles: [{ kind: "unbuilt", text: error.message }] };
    }
  }

  #judge({ rule, setting }: Recipe, instructions: readonly Instruction[]): Obstacle[] {
    const [root] = instructions;
    const { selector, settings } = this.#scope;
    const problem = firstProblem(root.fn);
    if (problem) {
      const at = instructions.findIndex((instruction) => instruction === problem.instruction);
      return [{ kind: "invalid", at: at < 0 ? undefined : at, text: `the verifier rejects it: ${problem.message}` }];
    }

    const selection = new Selection(root.fn, settings, selector.code.hooks, () => true);
    const checks = this.#checksFor(selection, setting);
    const own = compareWithRule(rule, root, checks);
    const obstacles = own.misses.map(
      (miss): Obstacle =>
        miss.unknown
          ? { kind: "unknown", miss, text: miss.unknown.reason }
          : { kind: "miss", miss, text: describeMiss(own, miss) },
    );
    if (obstacles.some(({ kind }) => kind === "miss")) return obstacles.filter(({ kind }) => kind === "miss");
    if (isTriviallyDead(root))
      return [{ kind: "erased", text: `nothing needs the ${root.opcode}, so it is erased first` }];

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
    if (!this.#featureChecks.has(setting)) this.#featureChecks.set(setting, (condition) => checks.feature(condition));
    return { ...checks, feature: this.#featureChecks.get(setting)! };
  }
}
