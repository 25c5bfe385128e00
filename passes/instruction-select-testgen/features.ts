// Function attributes under which one rule's conditions hold and those of other rules do not.
import { InputError } from "../../support/diagnostics.ts";
import type { IrFunction, StubAttributes } from "../mir/ir/module.ts";
import type { MachineModule } from "../mir/module.ts";
import type { CxxEvaluator } from "../rules/cxx/evaluator.ts";
import { type Atom, atomHolds, combine, type EvalContext, type Formula, negate } from "../rules/cxx/formula.ts";
import { createSolver, type Literal, type Satisfaction } from "../rules/cxx/satisfy.ts";
import type { Snippet } from "../rules/rule.ts";
import type { Subtarget } from "../target/subtarget.ts";
import type { TargetExamples } from "./hooks.ts";

/** A function's attributes, and what follows from them. */
export interface Setting {
  readonly attributes: StubAttributes;
  readonly ir: IrFunction;
  readonly situation: EvalContext & { readonly subtarget: Subtarget };
}

export interface FeatureScope extends Pick<TargetExamples, "fixedFeatures" | "validSubtarget"> {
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

export const TRUE: Formula = { kind: "constant", value: true };

/** A variable that has one of several values, such as the ordering of an access. */
export function variableIs(name: string, value: string): Formula {
  return { kind: "atom", atom: { kind: "setting", name, value }, holds: true };
}

/** What cannot be evaluated is still the same wherever the same code asks for it. */
function withUnknownAs(variable: Formula, formula: Formula): Formula {
  if (formula.kind === "unknown") return variable;
  if (formula.kind !== "and" && formula.kind !== "or") return formula;
  return combine(
    formula.kind,
    formula.operands.map((operand) => withUnknownAs(variable, operand)),
  );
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
  /** With no attributes of its own. */
  readonly plain: Setting;
  readonly #module: MachineModule;
  readonly #evaluator: CxxEvaluator;
  readonly #scope: FeatureScope;
  readonly #solve: ReturnType<typeof createSolver>;
  readonly #fixedFeatures: ReadonlySet<string>;
  readonly #formulas = new Map<string, Formula>();
  readonly #solutions = new Map<string, Setting | undefined>();
  readonly #settings = new Map<string, Setting>();

  constructor(module: MachineModule, evaluator: CxxEvaluator, scope: FeatureScope) {
    this.#module = module;
    this.#evaluator = evaluator;
    this.#scope = scope;
    this.#solve = createSolver(module.target.description.data.features);
    this.plain = this.#settingOf(attributesFor([]));
    // llc puts -mattr after a function's own features, so it has the last word.
    const given = this.plain.ir.attributes.get("target-features")?.split(",") ?? [];
    this.#fixedFeatures = new Set([...(scope.fixedFeatures ?? []), ...given.map((feature) => feature.slice(1))]);
  }

  formulaOf(conditions: readonly Snippet[]): Formula {
    const formulas = conditions.map(({ code }) => {
      if (!this.#formulas.has(code)) {
        this.#formulas.set(code, withUnknownAs(variableIs(UNKNOWN + code, "true"), this.#evaluator.formula(code)));
      }
      return this.#formulas.get(code)!;
    });
    return combine("and", formulas);
  }

  /** For any triple, features and options. */
  solveAnywhere(formula: Formula): Satisfaction {
    return this.#solve(formula, { usual: (atom) => atomHolds(atom, this.plain.situation) });
  }

  /** What the formula needs that this run cannot give it. Empty if it needs nothing of the kind. */
  lackedBy(formula: Formula, isVariable: (atom: Atom) => boolean = () => false): string[] {
    const fixed = (atom: Atom): boolean | undefined =>
      isVariable(atom) || this.#isUnknown(atom) ? undefined : this.#fixed(atom);
    if (this.#solve(formula, { fixed }).kind !== "contradictory") return [];
    const anywhere = this.solveAnywhere(formula);
    const choices = anywhere.kind === "satisfied" ? anywhere.choices : [];
    const lacked = choices.filter(({ atom, holds }) => fixed(atom) === !holds).map(describe);
    return lacked.length > 0 || choices.length === 0 ? lacked : ["features that those which are fixed rule out"];
  }

  /** All of `needed` hold, and of each list in `avoided` at least one does not. */
  choose(needed: readonly Snippet[], avoided: readonly (readonly Snippet[])[]): Setting | undefined {
    const key = [needed, ...avoided].map((conditions) => conditions.map(({ code }) => code).join("\0")).join("\0\0\0");
    if (!this.#solutions.has(key)) {
      const formula = combine("and", [this.formulaOf(needed), ...avoided.map((each) => negate(this.formulaOf(each)))]);
      this.#solutions.set(key, this.#validSettingFor(formula));
    }
    return this.#solutions.get(key);
  }

  #isUnknown(atom: Atom): boolean {
    return atom.name.startsWith(UNKNOWN);
  }

  /** A condition that cannot be evaluated is taken to hold: for a rule's own test that is the hope, and for others the risk. */
  #fixed = (atom: Atom): boolean | undefined => {
    if (this.#isUnknown(atom)) return true;
    const isFree = atom.kind === "attribute" || (atom.kind === "feature" && !this.#fixedFeatures.has(atom.name));
    return isFree && this.#scope.setsFeatures ? undefined : atomHolds(atom, this.plain.situation);
  };

  /** Validity is asked for only where it is missed, or every test would list the features that it must not have. */
  #validSettingFor(formula: Formula): Setting | undefined {
    const setting = this.#settingFor(formula);
    const { validSubtarget: code, setsFeatures } = this.#scope;
    if (!setting || code === undefined || !setsFeatures) return setting;
    const outcome = this.#evaluator.condition(code, setting.situation);
    if (!outcome.known) throw new InputError(`the examples' validSubtarget cannot be evaluated: ${outcome.reason}`);
    return outcome.value ? setting : this.#settingFor(combine("and", [formula, this.#evaluator.formula(code)]));
  }

  #settingFor(formula: Formula): Setting | undefined {
    const fixed = this.#fixed;
    const solution = this.#solve(formula, { fixed, usual: (atom) => atomHolds(atom, this.plain.situation) });
    if (solution.kind !== "satisfied") return undefined;
    // The solver also decides facts that turn out not to matter.
    let { choices } = solution;
    for (const choice of solution.choices) {
      const rest = choices.filter((other) => other !== choice);
      const given = rest.map((each): Formula => ({ kind: "atom", ...each }));
      if (this.#solve(combine("and", [...given, negate(formula)]), { fixed }).kind === "contradictory") choices = rest;
    }
    return this.#settingOf(attributesFor(choices));
  }

  #settingOf(attributes: StubAttributes): Setting {
    const key = JSON.stringify([attributes.keywords, [...attributes.strings]]);
    if (!this.#settings.has(key)) {
      const ir = this.#module.ir.describeStub("test", attributes);
      const situation = {
        subtarget: this.#module.subtargetOf(ir),
        attributes: ir.attributes,
        settings: this.#scope.settings,
        moduleFlags: this.#module.ir.flags,
        properties: PROPERTIES,
      };
      this.#settings.set(key, { attributes, ir, situation });
    }
    return this.#settings.get(key)!;
  }
}
