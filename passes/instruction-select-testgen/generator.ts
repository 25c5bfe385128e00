// Gives each rule a test, or the reason why it has none. Both the pass and `mirlit rules` use it.

import { InputError } from "../../support/diagnostics.ts";
import type { SelectionSettings } from "../instruction-select/selection.ts";
import { type Selector, selectorFor } from "../instruction-select/selector.ts";
import type { MachineFunction } from "../mir/function.ts";
import { layoutAdvice } from "../mir/ir/data-layout.ts";
import type { MachineModule } from "../mir/module.ts";
import type { EvalContext } from "../rules/cxx/formula.ts";
import { checkOf, ruleName } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { type Assumptions, assumptionsOf } from "./assumptions.ts";
import { type Bindings, bindingsOf } from "./bindings.ts";
import { classWithoutBank, contradictionIn } from "./contradictions.ts";
import { FeatureSolver } from "./features.ts";
import type { Finding, Group } from "./findings.ts";
import type { TargetExamples, TestgenTarget } from "./hooks.ts";
import { invalidityOf } from "./invalidity.ts";
import { type NameStyle, testNamer } from "./names.ts";
import { type SearchNode, search } from "./search.ts";
import { ShadowingProver } from "./shadowing.ts";
import { emitTest } from "./test-body.ts";
import { type Obstacle, type Trial, TrialRunner } from "./trial.ts";
import { variantsOf } from "./variants.ts";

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

function groupOf(obstacle: Obstacle, bindings: Bindings): Group {
  const miss = obstacle.kind === "miss" ? obstacle.miss : undefined;
  // No address space of this triple has pointers of that width.
  const isPointerWidth =
    miss?.kind === "operand" &&
    miss.check.kind === "pointer" &&
    !checkOf(bindings[miss.at][miss.operand].checks, "type");
  return isPointerWidth ? "needs another triple or option" : GROUP_OF_OBSTACLE[obstacle.kind];
}

type Conclusion = Omit<Finding, "rule">;

function conclusionOf(node: SearchNode): Conclusion {
  const { obstacles, spec } = node.trial;
  if (obstacles.length === 0) return { group: "confirmed", node };
  const by = obstacles.flatMap((each) => ("by" in each ? each.by : []));
  const hiddenBy = by.length > 0 ? by : undefined;
  return { group: groupOf(obstacles[0], spec.bindings), reason: obstacles[0].text, hiddenBy, node };
}

export class Generator {
  readonly rules: readonly Rule[];
  readonly nameOf: (rule: Rule) => string;
  readonly #module: MachineModule;
  readonly #options: GeneratorOptions;
  readonly #features: FeatureSolver;
  readonly #prover: ShadowingProver;
  readonly #runner: TrialRunner;

  private constructor(module: MachineModule, options: GeneratorOptions, selector: Selector, examples: TargetExamples) {
    const { settings, setsFeatures, usesAbi } = options;
    this.rules = selector.rules.all();
    this.nameOf = testNamer(this.rules, options.names);
    this.#module = module;
    this.#options = options;
    this.#features = new FeatureSolver(module, selector.code.evaluator, { ...examples, settings, setsFeatures });
    this.#prover = new ShadowingProver(selector, module.target.description, this.#features);
    this.#runner = new TrialRunner(module, { selector, settings: options.selection, examples, usesAbi });
  }

  static async for(target: TestgenTarget, module: MachineModule, options: GeneratorOptions): Promise<Generator> {
    const [selector, examples] = await Promise.all([selectorFor(target), target.part("examples")]);
    return new Generator(module, options, selector, examples ?? {});
  }

  examine(rule: Rule): Finding {
    const bindings = bindingsOf(rule);
    const bankless = classWithoutBank(bindings, this.#module);
    const config = bankless ? undefined : this.#features.choose(rule.features, []).at(0);
    const first = config && this.#runner.try({ rule, bindings, config, picks: new Map() });
    if (first?.obstacles.length === 0) return { rule, group: "confirmed", node: { trial: first, avoided: [] } };
    return { rule, ...this.#examineFailure(rule, first, bankless) };
  }

  /** For a rule whose first trial failed or could not be made. Proofs come before the search, which costs more. */
  #examineFailure(rule: Rule, first: Trial | undefined, bankless: string | undefined): Conclusion {
    const assumptions = assumptionsOf(rule, this.#module.target.description);
    const proof = this.#prover.prove(assumptions);
    const earlier = proof?.by.map(ruleName).join(" and ");
    if (proof?.missing.length === 0)
      return { group: "hidden by earlier rules", reason: `all that it matches goes to ${earlier}`, hiddenBy: proof.by };
    if (bankless) return { group: "no register bank", reason: `no register bank covers ${bankless}` };
    const impossibility = this.#impossibility(assumptions, first?.obstacles[0]);
    if (impossibility) return impossibility;
    if (!first) return this.#unmetFeatures(rule);
    if (!proof) return this.#advised(conclusionOf(search(first, this.#runner, this.#features)));
    const reason = `to get past ${earlier} it needs ${proof.missing.join(" and ")}`;
    return { group: "needs another triple or option", reason, hiddenBy: proof.by };
  }

  #advised(conclusion: Conclusion): Conclusion {
    const { dataLayout } = this.#module.ir;
    const mayBeLayout = conclusion.group === "needs another triple or option" && dataLayout.isAssumed;
    return mayBeLayout ? { ...conclusion, reason: `${conclusion.reason}; ${layoutAdvice(dataLayout)}` } : conclusion;
  }

  /** Adds the function of a finding that has a test to the module. */
  addTest(finding: Finding): MachineFunction {
    return this.#add(finding, this.nameOf(finding.rule), finding.node!.trial);
  }

  /** Adds more functions that reach its rule. */
  addVariants(finding: Finding): MachineFunction[] {
    const variants = variantsOf(finding.node!.trial, this.#runner);
    return variants.map((trial, at) => this.#add(finding, `${this.nameOf(finding.rule)}_${at + 2}`, trial));
  }

  #add({ rule, group, reason }: Finding, name: string, { spec, body }: Trial): MachineFunction {
    const module = this.#module;
    if (module.ir.globals.has(name)) {
      throw new InputError(`the input already has a function '${name}'`, module.functions.get(name)?.range);
    }
    const isInline = this.#options.names === "stable";
    const fn = module.createFunction(name, module.ir.defineStub(name, { ...spec.config.attributes, isInline }));
    const lines = [rule.source, ...(group === "unconfirmed" ? [`Unconfirmed: ${reason}`] : [])];
    // Anonymous records are numbered through the whole target, so any new one would change these lines.
    fn.comments = lines.map((line) => line.replace(/\banonymous_\d+/g, "anonymous").replace(/\s+/g, " "));
    emitTest(fn, body!);
    return fn;
  }

  /** `obstacle` is that of the first function that was tried. */
  #impossibility(assumptions: Assumptions, obstacle: Obstacle | undefined): Conclusion | undefined {
    const { description } = this.#module.target;
    if (obstacle?.kind === "unbuilt" && this.#prover.hasNoValues(assumptions))
      return { group: "contradictory checks", reason: "no value satisfies the predicate of an immediate" };
    // The other proofs assume valid generic MIR. A selector that runs the rules on its target's own instructions may
    // have rewritten every type by then.
    const { isPreISelOpcode } = description.instruction(assumptions.rule.instructions[0].opcodes[0])!.flags;
    if (!isPreISelOpcode || !assumptions.hasSingleResults) return undefined;
    const contradiction = contradictionIn(assumptions, description);
    if (contradiction) return { group: "contradictory checks", reason: contradiction };
    const sample = obstacle?.kind === "invalid" ? obstacle.matched : undefined;
    const invalidity = invalidityOf(assumptions, description, sample);
    return invalidity === undefined ? undefined : { group: "matches only invalid MIR", reason: invalidity };
  }

  #unmetFeatures(rule: Rule): Conclusion {
    const formula = this.#features.formulaOf(rule.features);
    const names = rule.features.map(({ name }) => name).join(", ");
    if (this.#features.solveAnywhere(formula).kind === "contradictory")
      return { group: "contradictory features", reason: `no subtarget satisfies ${names}` };
    const needs =
      this.#features.missingFor(formula).join(" and ") || `${names}, which no valid subtarget of this triple has`;
    return { group: "needs another triple or option", reason: `it needs ${needs}` };
  }
}
