// For each rule, a test or the reason why there is none. The pass and `mirlit rules` both ask here.

import { InputError } from "../../support/diagnostics.ts";
import type { SelectionSettings } from "../instruction-select/selection.ts";
import { type Selector, selectorFor } from "../instruction-select/selector.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { MachineModule } from "../mir/module.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import { checkOf, ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { classWithoutBank, contradictionIn } from "./contradictions.ts";
import { fill } from "./draft.ts";
import { FeatureSolver } from "./features.ts";
import type { Finding, Group } from "./findings.ts";
import { HidingProver } from "./hiding.ts";
import type { TargetExamples, TestgenTarget } from "./hooks.ts";
import { invalidityOf } from "./invalidity.ts";
import { type NameStyle, testNamer } from "./names.ts";
import { type Premises, premisesOf } from "./premises.ts";
import { search } from "./search.ts";
import { type Slots, slotsOf } from "./slots.ts";
import { type Obstacle, Workbench } from "./trial.ts";

export interface GeneratorOptions {
  readonly selection: SelectionSettings;
  /** llc's options, for the conditions of rules. */
  readonly settings: EvalContext["settings"];
  readonly setsFeatures: boolean;
  readonly usesAbi: boolean;
  readonly names: NameStyle;
}

const GROUP_OF_OBSTACLE: Readonly<Record<Obstacle["kind"], Group>> = {
  unbuilt: "no matching operands",
  invalid: "no matching operands",
  miss: "no matching operands",
  erased: "no matching operands",
  narrow: "result in too narrow a class",
  hook: "taken by a hook",
  hidden: "no way past earlier rules",
  bankless: "behind a rule with no bank",
  maybeHidden: "unconfirmed",
  unknown: "unconfirmed",
};

function groupOf(obstacle: Obstacle, slots: Slots): Group {
  const miss = obstacle.kind === "miss" ? obstacle.miss : undefined;
  // No address space of this triple has pointers of that width.
  const isPointerWidth =
    miss?.kind === "operand" && miss.check.kind === "pointer" && !checkOf(slots[miss.at][miss.operand].checks, "type");
  return isPointerWidth ? "needs another triple or option" : GROUP_OF_OBSTACLE[obstacle.kind];
}

export class Generator {
  readonly rules: readonly Rule[];
  readonly nameOf: (rule: Rule) => string;
  readonly #module: MachineModule;
  readonly #options: GeneratorOptions;
  readonly #features: FeatureSolver;
  readonly #prover: HidingProver;
  readonly #bench: Workbench;

  private constructor(module: MachineModule, options: GeneratorOptions, selector: Selector, examples: TargetExamples) {
    const { settings, setsFeatures, usesAbi } = options;
    this.rules = selector.rules.all();
    this.nameOf = testNamer(this.rules, options.names);
    this.#module = module;
    this.#options = options;
    this.#features = new FeatureSolver(module, selector.code.evaluator, { ...examples, settings, setsFeatures });
    this.#prover = new HidingProver(selector, module.target.description, this.#features);
    this.#bench = new Workbench(module, { selector, settings: options.selection, examples, usesAbi });
  }

  static async for(target: TestgenTarget, module: MachineModule, options: GeneratorOptions): Promise<Generator> {
    const [selector, examples] = await Promise.all([selectorFor(target), target.part("examples")]);
    return new Generator(module, options, selector, examples ?? {});
  }

  examine(rule: Rule): Finding {
    const slots = slotsOf(rule);
    const { description } = this.#module.target;
    const bankless = classWithoutBank(slots, description);
    const setting = bankless ? undefined : this.#features.choose(rule.features, []);
    const first = setting && this.#bench.try({ rule, slots, setting, picks: new Map() });
    if (first?.obstacles.length === 0) return { rule, group: "confirmed", step: { trial: first, avoided: [] } };

    const premises = premisesOf(rule, description);
    const hiding = this.#prover.prove(premises);
    const hiders = hiding?.by.map(ruleName).join(" and ");
    if (hiding?.lacked.length === 0) {
      return {
        rule,
        group: "hidden by earlier rules",
        reason: `all that it matches goes to ${hiders}`,
        hiddenBy: hiding.by,
      };
    }
    if (bankless) return { rule, group: "no register bank", reason: `no register bank covers ${bankless}` };
    const impossibility = this.#impossibility(premises, first?.obstacles[0]);
    if (impossibility) return { rule, ...impossibility };
    if (!first) return { rule, ...this.#unmetFeatures(rule) };
    if (hiding) {
      const reason = `to get past ${hiders} it needs ${hiding.lacked.join(" and ")}`;
      return { rule, group: "needs another triple or option", reason, hiddenBy: hiding.by };
    }

    const step = search(first, this.#bench, this.#features);
    const obstacle = step.trial.obstacles.at(0);
    if (!obstacle) return { rule, group: "confirmed", step };
    const hiddenBy = step.trial.obstacles.flatMap((each) => ("by" in each ? each.by : []));
    return {
      rule,
      group: groupOf(obstacle, slots),
      reason: obstacle.text,
      step,
      ...(hiddenBy.length > 0 && { hiddenBy }),
    };
  }

  /** Adds the function of a finding that has a test to the module. */
  addTest({ rule, group, reason, step }: Finding): MachineFunction {
    const module = this.#module;
    const name = this.nameOf(rule);
    const { recipe, draft } = step!.trial;
    if (module.ir.globals.has(name)) {
      throw new InputError(`the input already has a function '${name}'`, module.functions.get(name)?.range);
    }
    const isInline = this.#options.names === "stable";
    const fn = module.createFunction(name, module.ir.defineStub(name, { ...recipe.setting.attributes, isInline }));
    const lines = [rule.source, ...(group === "unconfirmed" ? [`Unconfirmed: ${reason}`] : [])];
    // Anonymous records are numbered through the whole target, so any new one would change these lines.
    fn.comments = lines.map((line) => line.replace(/\banonymous_\d+/g, "anonymous").replace(/\s+/g, " "));
    fill(fn, draft!);
    return fn;
  }

  /** `obstacle` is that of the first function that was tried. */
  #impossibility(premises: Premises, obstacle: Obstacle | undefined): Pick<Finding, "group" | "reason"> | undefined {
    const { description } = this.#module.target;
    if (obstacle?.kind === "unbuilt" && this.#prover.hasNoValues(premises))
      return { group: "contradictory checks", reason: "no value satisfies the predicate of an immediate" };
    // The other proofs assume valid generic MIR. A selector that runs the rules on its target's own instructions may
    // have rewritten every type by then.
    const { isPreISelOpcode } = description.instruction(premises.rule.instructions[0].opcodes[0])!.flags;
    if (!isPreISelOpcode || !premises.hasSingleResults) return undefined;
    const contradiction = contradictionIn(premises, description);
    if (contradiction) return { group: "contradictory checks", reason: contradiction };
    const invalidity = invalidityOf(premises, description, obstacle?.kind === "invalid" ? obstacle.matched : undefined);
    return invalidity === undefined ? undefined : { group: "matches only invalid MIR", reason: invalidity };
  }

  #unmetFeatures(rule: Rule): Pick<Finding, "group" | "reason"> {
    const formula = this.#features.formulaOf(rule.features);
    const names = rule.features.map(({ name }) => name).join(", ");
    if (this.#features.solveAnywhere(formula).kind === "contradictory") {
      return { group: "contradictory features", reason: `no subtarget satisfies ${names}` };
    }
    const lacked = this.#features.lackedBy(formula).join(" and ");
    return {
      group: "needs another triple or option",
      reason: `it needs ${lacked || `${names}, which no valid subtarget of this triple has`}`,
    };
  }
}
