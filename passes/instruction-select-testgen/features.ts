// Function attributes under which one rule's conditions hold and those of other rules do not.

import { InputError } from "../../support/diagnostics.ts";
import { getOrAdd } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import type { IrFunction, StubAttributes } from "../mir/ir/module.ts";
import type { MachineModule } from "../mir/module.ts";
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { type Atom, allOf, atomHolds, type EvalContext, type Formula, negate, simplify } from "../rules/cxx/formula.ts";
import { createSolver, type Literal, type Satisfaction, type Solver } from "../rules/cxx/satisfy.ts";
import type { Snippet } from "../rules/rule.ts";
import type { Subtarget } from "../target/subtarget.ts";
import type { TargetExamples } from "./hooks.ts";

/** A function's attributes, with the subtarget and IR function that they give. */
export interface FunctionConfig {
  readonly attributes: StubAttributes;
  readonly ir: IrFunction;
  readonly situation: EvalContext & { readonly subtarget: Subtarget };
}

export interface FeatureScope extends Pick<TargetExamples, "fixedFeatures" | "validSubtarget" | "subtargets"> {
  /** llc's options. */
  readonly settings: EvalContext["settings"];
  /** Without it every function has the command line's features, and no attributes of its own. */
  readonly setsFeatures: boolean;
}

const PROPERTIES = new Set(["legalized", "regBankSelected"]);
const KEYWORDS: Readonly<Record<string, readonly string[]>> = {
  optsize: ["optsize"],
  minsize: ["minsize"],
  optnone: ["noinline", "optnone"],
};
const UNKNOWN = "the truth of ";
const isUnknown = ({ name }: Atom): boolean => name.startsWith(UNKNOWN);

/** A variable that has one of several values, such as the ordering of an access. */
export function variableIs(name: string, value: string): Formula {
  return { kind: "atom", atom: { kind: "setting", name, value }, holds: true };
}

function attributesFor(choices: readonly Literal[]): StubAttributes {
  const keywords = new Set<string>();
  const strings = new Map<string, string>();
  const features: string[] = [];
  for (const { atom, holds } of choices) {
    if (atom.kind === "feature") features.push(`${holds ? "+" : "-"}${atom.name}`);
    else if (atom.kind !== "attribute" || !holds) continue;
    else if (Object.hasOwn(KEYWORDS, atom.name)) for (const keyword of KEYWORDS[atom.name]) keywords.add(keyword);
    else strings.set(atom.name, atom.value ?? strings.get(atom.name) ?? "");
  }
  if (features.length > 0) strings.set("target-features", features.sort().join(","));
  return { keywords: [...keywords], strings };
}

function describe({ atom, holds }: Literal): string {
  const sign = holds ? "" : "no ";
  if (atom.kind === "feature") return `${holds ? "+" : "-"}${atom.name}`;
  if (atom.kind === "triple") return `a triple whose ${atom.name} is ${holds ? "" : "not "}${atom.value}`;
  if (atom.kind === "setting") return `${sign}-${atom.name}=${atom.value}`;
  return `${sign}${atom.kind === "moduleFlag" ? "module flag" : atom.kind} ${atom.name}`;
}

export class FeatureSolver {
  /** For a function with no attributes of its own. */
  readonly plain: FunctionConfig;
  readonly #module: MachineModule;
  readonly #evaluator: CxxEvaluator;
  readonly #scope: FeatureScope;
  readonly #solve: Solver;
  readonly #fixedFeatures: ReadonlySet<string>;
  /** Those of the target's list that the description has. Empty if features are chosen one by one. */
  readonly #listed: readonly FunctionConfig[];
  readonly #solutions = new Map<string, readonly FunctionConfig[]>();
  readonly #settings = new Map<string, FunctionConfig>();

  constructor(module: MachineModule, evaluator: CxxEvaluator, scope: FeatureScope) {
    this.#module = module;
    this.#evaluator = evaluator;
    this.#scope = scope;
    this.#solve = createSolver(module.target.description.data.features);
    this.plain = this.#configOf(attributesFor([]));
    // llc puts -mattr after a function's own features, so it has the last word.
    const given = this.plain.ir.attributes.get("target-features")?.split(",") ?? [];
    this.#fixedFeatures = new Set([...(scope.fixedFeatures ?? []), ...given.map((feature) => feature.slice(1))]);
    const isFree = scope.setsFeatures && !this.plain.ir.attributes.has("target-cpu");
    const listed = (isFree ? (scope.subtargets ?? []) : []).map(({ cpu, features, attributes }) => {
      const strings = Object.entries({
        ...attributes,
        "target-cpu": cpu,
        ...(features && { "target-features": features }),
      });
      return this.#configOf({ keywords: [], strings: new Map(strings) });
    });
    this.#listed = listed.filter(({ situation }) => situation.subtarget.warnings.length === 0);
  }

  formulaOf(conditions: readonly Snippet[]): Formula {
    return allOf(conditions.map(({ code }) => this.#formulaOfCode(code)));
  }

  /** For any triple, features and options. */
  solveAnywhere(formula: Formula): Satisfaction {
    return this.#solve(formula, { usual: (atom) => atomHolds(atom, this.plain.situation) });
  }

  /** Describes what the formula needs but this run's triple and options rule out. Empty if there is nothing. */
  missingFor(formula: Formula, isVariable: (atom: Atom) => boolean = () => false): string[] {
    const fixed = (atom: Atom): boolean | undefined =>
      isVariable(atom) || isUnknown(atom) ? undefined : this.#fixed(atom);
    if (this.#solve(formula, { fixed }).kind !== "contradictory") return [];
    const anywhere = this.solveAnywhere(formula);
    const choices = anywhere.kind === "satisfied" ? anywhere.choices : [];
    const missing = choices.filter(({ atom, holds }) => fixed(atom) === !holds).map(describe);
    return missing.length > 0 || choices.length === 0 ? missing : ["features that those which are fixed rule out"];
  }

  /** The best first. All of `needed` hold, and of each list in `avoided` at least one does not. */
  choose(needed: readonly Snippet[], avoided: readonly (readonly Snippet[])[]): readonly FunctionConfig[] {
    const key = [needed, ...avoided].map((conditions) => conditions.map(({ code }) => code).join("\0")).join("\0\0\0");
    return getOrAdd(this.#solutions, key, () => {
      const formula = allOf([this.formulaOf(needed), ...avoided.map((each) => negate(this.formulaOf(each)))]);
      const configs =
        this.#listed.length > 0
          ? this.#listed.map((base) => this.#configOn(base, formula))
          : [this.#validConfigFor(formula)];
      return configs.filter((each) => each !== undefined);
    });
  }

  /** Only attributes may be added to a listed subtarget. */
  #configOn({ attributes, situation }: FunctionConfig, formula: Formula): FunctionConfig | undefined {
    const isOpen = ({ kind, name }: Atom): boolean =>
      kind === "attribute" && !name.startsWith("target-") && !attributes.strings.has(name);
    const rest = simplify(formula, (atom) =>
      isOpen(atom) ? undefined : isUnknown(atom) || atomHolds(atom, situation),
    );
    const added = this.#configFor(rest)?.attributes;
    return (
      added && this.#configOf({ keywords: added.keywords, strings: new Map([...added.strings, ...attributes.strings]) })
    );
  }

  /** Code that cannot be evaluated becomes a variable, as it still has the same value in every rule that uses it. */
  readonly #formulaOfCode = memoized((code: string) =>
    simplify(this.#evaluator.formula(code), () => undefined, variableIs(UNKNOWN + code, "true")),
  );

  /** The value of an atom that a test cannot choose. Code that cannot be evaluated is assumed to hold. */
  #fixed = (atom: Atom): boolean | undefined => {
    if (isUnknown(atom)) return true;
    const isFree = atom.kind === "attribute" || (atom.kind === "feature" && !this.#fixedFeatures.has(atom.name));
    return isFree && this.#scope.setsFeatures ? undefined : atomHolds(atom, this.plain.situation);
  };

  /** Adds `validSubtarget` only if the first solution breaks it, or every test would list features to turn off. */
  #validConfigFor(formula: Formula): FunctionConfig | undefined {
    const config = this.#configFor(formula);
    const { validSubtarget: code, setsFeatures } = this.#scope;
    if (!config || code === undefined || !setsFeatures) return config;
    const outcome = this.#evaluator.condition(code, config.situation);
    if (!outcome.known) throw new InputError(`the examples' validSubtarget cannot be evaluated: ${outcome.reason}`);
    return outcome.value ? config : this.#configFor(allOf([formula, this.#evaluator.formula(code)]));
  }

  #configFor(formula: Formula): FunctionConfig | undefined {
    const fixed = this.#fixed;
    const solution = this.#solve(formula, { fixed, usual: (atom) => atomHolds(atom, this.plain.situation) });
    if (solution.kind !== "satisfied") return undefined;
    // Drop the choices that the formula does not depend on.
    let { choices } = solution;
    for (const choice of solution.choices) {
      const rest = choices.filter((other) => other !== choice);
      const given = rest.map((each): Formula => ({ kind: "atom", ...each }));
      if (this.#solve(allOf([...given, negate(formula)]), { fixed }).kind === "contradictory") choices = rest;
    }
    return this.#configOf(attributesFor(choices));
  }

  #configOf(attributes: StubAttributes): FunctionConfig {
    return getOrAdd(this.#settings, JSON.stringify([attributes.keywords, [...attributes.strings]]), () => {
      const module = this.#module;
      const ir = module.ir.describeStub("test", attributes);
      const common = { settings: this.#scope.settings, moduleFlags: module.ir.flags, properties: PROPERTIES };
      return { attributes, ir, situation: { ...common, subtarget: module.subtargetOf(ir), attributes: ir.attributes } };
    });
  }
}
