// A target's instruction selector: its rules as a decision tree, and its hooks.

import { MatcherTree } from "../rules/matcher/tree.ts";
import type { LoadedRules } from "../rules/rule.ts";
import { DEFAULT_HOOKS } from "./default-hooks.ts";
import { HookTable } from "./hook-table.ts";
import type { SelectorTarget } from "./target.ts";
import { TargetCode } from "./target-code.ts";

export interface Selector {
  readonly rules: LoadedRules;
  readonly tree: MatcherTree;
  readonly code: TargetCode;
  readonly before: HookTable;
  readonly after: HookTable;
}

function createSelector(rules: LoadedRules, code: TargetCode): Selector {
  // A hooks module may say `before: wanted && […]`.
  const before = code.hooks.before || [];
  const after = code.hooks.after || [];
  const handled = new Set([...before, ...after].flatMap(({ opcodes }) => opcodes));
  const defaults = DEFAULT_HOOKS.map((hook) => ({ ...hook, opcodes: hook.opcodes.filter((op) => !handled.has(op)) }));
  const tables = { before: new HookTable(before), after: new HookTable([...after, ...defaults]) };
  return { rules, tree: new MatcherTree(rules), code, ...tables };
}

/** The last selector for each set of rules, so that the tests of a suite share one tree. */
const selectors = new WeakMap<LoadedRules, { readonly parts: readonly unknown[]; readonly selector: Selector }>();

export async function selectorFor(target: SelectorTarget): Promise<Selector> {
  const [rules, ...parts] = await Promise.all([target.rules(), target.part("conditions"), target.part("selection")]);
  const known = selectors.get(rules);
  if (known?.parts.every((part, index) => part === parts[index])) return known.selector;
  const selector = createSelector(rules, await TargetCode.of(target));
  selectors.set(rules, { parts, selector });
  return selector;
}
