// A condition as a boolean formula over facts about the subtarget, the function and llc's options.
import { unreachable } from "../../../support/unreachable.ts";
import type { Triple } from "../../target/triple.ts";
import { MAX_PATHS } from "./limits.ts";
import { CannotEvaluate } from "./values.ts";

export const TRIPLE_PARTS = ["architecture", "vendor", "os", "environment", "objectFormat"] as const;

export type Atom =
  /** As in `-mattr`. It holds if the feature is on, by implication too. */
  | { readonly kind: "feature"; readonly name: string }
  /** The IR function has this attribute, with this value if one is given. */
  | { readonly kind: "attribute"; readonly name: string; readonly value?: string }
  /** That part of the triple matches the regex `value` as a whole. */
  | { readonly kind: "triple"; readonly name: (typeof TRIPLE_PARTS)[number]; readonly value: string }
  /** llc's option `name` has this value. It is never the option's default. */
  | { readonly kind: "setting"; readonly name: string; readonly value: string }
  | { readonly kind: "moduleFlag"; readonly name: string }
  /** Of the machine function, as in MIR: `legalized`. */
  | { readonly kind: "property"; readonly name: string };

export type Formula =
  | { readonly kind: "constant"; readonly value: boolean }
  /** `holds` is false for its negation. */
  | { readonly kind: "atom"; readonly atom: Atom; readonly holds: boolean }
  | { readonly kind: "and" | "or"; readonly operands: readonly Formula[] }
  | { readonly kind: "unknown"; readonly reason: string };

/** What a condition is evaluated against. A part that is left out counts as absent, or as its default. */
export interface EvalContext {
  readonly subtarget: { readonly triple: Triple; has(feature: string): boolean };
  readonly attributes?: ReadonlyMap<string, string>;
  /** By llc's option names: `code-model`, `relocation-model`, `fp-contract`. */
  readonly settings?: Readonly<Record<string, string | undefined>>;
  readonly moduleFlags?: { has(name: string): boolean };
  readonly properties?: { has(name: string): boolean };
}

export function atomHolds(atom: Atom, situation: EvalContext): boolean {
  switch (atom.kind) {
    case "feature":
      return situation.subtarget.has(atom.name);
    case "attribute": {
      const value = situation.attributes?.get(atom.name);
      return value !== undefined && value === (atom.value ?? value);
    }
    case "triple":
      return new RegExp(`^(?:${atom.value})$`).test(situation.subtarget.triple[atom.name]);
    case "setting":
      return situation.settings?.[atom.name] === atom.value;
    case "moduleFlag":
      return situation.moduleFlags?.has(atom.name) ?? false;
    case "property":
      return situation.properties?.has(atom.name) ?? false;
    default:
      return unreachable(atom);
  }
}

/** Equal for equal atoms. */
export function atomKey(atom: Atom): string {
  return `${atom.kind} ${atom.name}${"value" in atom && atom.value !== undefined ? `=${atom.value}` : ""}`;
}

export const TRUE_FORMULA: Formula = { kind: "constant", value: true };
export const FALSE_FORMULA: Formula = { kind: "constant", value: false };

export function negate(formula: Formula): Formula {
  if (formula.kind === "constant") return { kind: "constant", value: !formula.value };
  if (formula.kind === "atom") return { ...formula, holds: !formula.holds };
  if (formula.kind === "unknown") return formula;
  return { kind: formula.kind === "and" ? "or" : "and", operands: formula.operands.map(negate) };
}

function combine(kind: "and" | "or", formulas: readonly Formula[]): Formula {
  const decisive = kind === "or";
  const operands: Formula[] = [];
  for (const formula of formulas) {
    if (formula.kind !== "constant") operands.push(...(formula.kind === kind ? formula.operands : [formula]));
    else if (formula.value === decisive) return formula;
  }
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? { kind: "constant", value: !decisive });
}

/** Its atoms, constants and unknowns, from the left. */
export function leavesOf(formula: Formula): Formula[] {
  return formula.kind === "and" || formula.kind === "or" ? formula.operands.flatMap(leavesOf) : [formula];
}

export const allOf = (formulas: readonly Formula[]): Formula => combine("and", formulas);
export const anyOf = (formulas: readonly Formula[]): Formula => combine("or", formulas);

/** Replaces the atoms that `truthOf` knows, and the unknowns if `unknown` is given. */
export function simplify(formula: Formula, truthOf: (atom: Atom) => boolean | undefined, unknown?: Formula): Formula {
  if (formula.kind === "constant") return formula;
  if (formula.kind === "unknown") return unknown ?? formula;
  if (formula.kind !== "atom") {
    const operands = formula.operands.map((operand) => simplify(operand, truthOf, unknown));
    return combine(formula.kind, operands);
  }
  const truth = truthOf(formula.atom);
  return truth === undefined ? formula : { kind: "constant", value: truth === formula.holds };
}

/** Turns a condition into a formula, by running it with both truth values for each atom that it reads. */
export function formulaOf(run: (ask: (atom: Atom) => boolean) => boolean): Formula {
  let paths = 0;
  const explore = (known: ReadonlyMap<string, boolean>): Formula => {
    if (++paths > MAX_PATHS) return { kind: "unknown", reason: "the condition has too many cases" };
    const answers = new Map(known);
    const asked: Atom[] = [];
    const ask = (atom: Atom): boolean => {
      const key = atomKey(atom);
      if (!answers.has(key)) {
        answers.set(key, false);
        asked.push(atom);
      }
      return answers.get(key) === true;
    };
    let formula: Formula;
    try {
      formula = { kind: "constant", value: run(ask) };
    } catch (error) {
      if (!(error instanceof CannotEvaluate)) throw error;
      formula = { kind: "unknown", reason: error.message };
    }
    for (const atom of asked.reverse()) {
      formula = branch(atom, explore(answers.set(atomKey(atom), true)), formula);
      answers.delete(atomKey(atom));
    }
    return formula;
  };
  return explore(new Map());
}

/** `atom ? yes : no`, with what the two sides share taken out, so that `(a || b) && c` keeps its form. */
function branch(atom: Atom, yes: Formula, no: Formula): Formula {
  const same = (a: Formula, b: Formula): boolean => JSON.stringify(a) === JSON.stringify(b);
  if (same(yes, no)) return yes;
  for (const kind of ["and", "or"] as const) {
    const [yesParts, noParts] = [yes, no].map((side) => (side.kind === kind ? side.operands : [side]));
    const shared = yesParts.filter((part) => noParts.some((other) => same(part, other)));
    if (shared.length === 0) continue;
    const isOwn = (part: Formula): boolean => !shared.some((other) => same(part, other));
    const [yesRest, noRest] = [yesParts, noParts].map((parts) => combine(kind, parts.filter(isOwn)));
    return combine(kind, [branch(atom, yesRest, noRest), ...shared]);
  }
  const [holds, fails] = [true, false].map((truth): Formula => ({ kind: "atom", atom, holds: truth }));
  if (yes.kind === "constant") return yes.value ? anyOf([holds, no]) : allOf([fails, no]);
  if (no.kind === "constant") return no.value ? anyOf([fails, yes]) : allOf([holds, yes]);
  return anyOf([allOf([holds, yes]), allOf([fails, no])]);
}
