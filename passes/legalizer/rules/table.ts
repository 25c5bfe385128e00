// A table of legality: for each family of opcodes, the types that are legal and how the rest get there.
import { InputError } from "../../../support/diagnostics.ts";
import { closest } from "../../../support/suggest.ts";
import type { Type } from "../../target/types.ts";
import type { Rewrite } from "../hooks.ts";
import { type Condition, checkRows, type TypeRow } from "./query.ts";
import { type MemoryRow, type Rule, RuleList } from "./rule-list.ts";

/** An instruction is one of the cases if it has one row's types, or if one of the conditions holds. */
export type Cases = readonly (TypeRow | Condition)[];

const FINAL_ACTIONS = ["legal", "lower", "libcall", "unsupported"] as const;

/**
 * What to do with an instruction: an action, a function that adds rules about the type at `index`, or a list of these
 * to try in order. `false` does nothing, so that a step can depend on a feature.
 */
export type Strategy =
  | (typeof FINAL_ACTIONS)[number]
  | ((list: RuleList, index: number, legal: readonly TypeRow[]) => unknown)
  | readonly Strategy[]
  | false;

/** Tried in this order, however the keys are written. */
export interface Entry {
  /** For instructions that the keys below would decide wrongly, such as atomic ones. */
  readonly except?: Strategy;
  readonly legal?: Cases;
  /** The loads or stores that are legal. */
  readonly accesses?: readonly MemoryRow[];
  readonly custom?: readonly [Cases, Rewrite];
  readonly libcall?: Cases;
  readonly lower?: Cases;
  /** Begins with type 0. What it does not reach is unsupported. */
  readonly rest?: Strategy;
}

const KEYS: readonly string[] = ["except", "legal", "accesses", "custom", "libcall", "lower", "rest"];

export function addStrategy(list: RuleList, strategy: Strategy, index: number, legal: readonly TypeRow[]): void {
  if (typeof strategy === "function") {
    const result = strategy(list, index, legal);
    if (typeof result === "function" || Array.isArray(result))
      throw new InputError("a strategy of 'fit' must be called");
  } else if (Array.isArray(strategy)) {
    for (const step of strategy) addStrategy(list, step, index, legal);
  } else if (strategy !== false) {
    const action = FINAL_ACTIONS.find((name) => name === strategy);
    if (!action) throw new InputError(`a strategy is one of 'fit', a list, or one of "${FINAL_ACTIONS.join('", "')}"`);
    list[action]();
  }
}

const isEntry = (value: Entry | Strategy): value is Entry => value?.constructor === Object;
const rowsOf = (cases: Cases): TypeRow[] => cases.filter((each) => typeof each !== "function");

/** A lone strategy stands for `rest`. */
export function rulesOf(value: Entry | Strategy): Rule[] {
  const entry: Entry = isEntry(value) ? value : { rest: value };
  checkKeys(entry);
  const rules: Rule[] = [];
  const list = new RuleList((rule) => rules.push(rule));
  const { except = false, legal = [], accesses, custom, rest = false } = entry;
  if (custom && !Array.isArray(custom)) throw new InputError("'custom' expects a list of two: cases and an action");
  const [customCases, rewrite] = custom ?? [];
  const addCases = (action: "legal" | "custom" | "libcall" | "lower", cases: Cases = []): void => {
    if (!Array.isArray(cases)) throw new InputError(`'${action}' expects a list of types, rows and conditions`);
    if (rowsOf(cases).length > 0) list[`${action}For`](rowsOf(cases), rewrite!);
    for (const each of cases) if (typeof each === "function") list[`${action}If`](each, rewrite!);
  };
  addStrategy(list, except, 0, []);
  addCases("legal", legal);
  if (accesses) list.legalForMemory(accesses);
  addCases("custom", customCases);
  addCases("libcall", entry.libcall);
  addCases("lower", entry.lower);
  addStrategy(list, rest, 0, rowsOf(legal));
  return rules;
}

function checkKeys(entry: Entry): void {
  const unknown = Object.keys(entry).find((key) => !KEYS.includes(key));
  if (unknown === undefined) return;
  const meant = closest(unknown, KEYS);
  throw new InputError(`a table's entry has no key '${unknown}'${meant ? `; did you mean '${meant}'?` : ""}`);
}

/** The types that the rows have at one index, smallest first. */
export function typesAt(rows: readonly TypeRow[], index: number): Type[] {
  checkRows(rows);
  const types = rows.flatMap((row) => ("kind" in row ? [row] : row)[index] ?? []);
  return [...new Set(types)].sort((a, b) => a.bits - b.bits);
}
