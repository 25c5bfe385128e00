import type { OptionTable } from "../../support/options.ts";
import { legalityCheck } from "../legalizer/legality-check.ts";
import type { MachineFunction } from "../mir/function.ts";
import { withoutKinds } from "../mir/kinds/index.ts";
import type { FunctionPass, PassContext } from "../mir/pass.ts";
import { allChecks } from "../rules/queries.ts";
import type { Rule } from "../rules/rule.ts";
import { untypedName } from "../target/types.ts";
import { logCoverage } from "./coverage.ts";
import { type SelectorRun, selectFunction } from "./driver.ts";
import { selectorFor } from "./selector.ts";
import type { SelectorTarget } from "./target.ts";

export function settingsOf({ options, codeModel, relocationModel }: PassContext): SelectorRun["settings"] {
  const given = Object.entries(options).map(([name, value]) => [name, value?.toString()] as const);
  return { ...Object.fromEntries(given), "code-model": codeModel, "relocation-model": relocationModel };
}

function isTypedRule(rule: Rule): boolean {
  return [...allChecks(rule)].some((check) => check.kind === "type" && untypedName(check.type) !== check.type);
}

export default {
  kind: "function",
  title: "InstructionSelect",
  remarkName: "gisel-select",
  options: { "match-rules-only": { kind: "flag" } },
  needs: ["isSSA", "legalized", "regBankSelected"],
  gives: ["selected"],
  preserves: [],
  async prepare(cx, target) {
    const [selector, checkLegality] = await Promise.all([selectorFor(target), legalityCheck(cx, target)]);
    const log = cx.env.MIRLIT_RULE_LOG;
    const run: SelectorRun = {
      ...cx,
      selector,
      settings: settingsOf(cx),
      warnedOf: new Set(),
      onlyMatches: Boolean(cx.options["match-rules-only"]),
    };
    let castsKinds: boolean | undefined;
    // Typed rules say how to select a bitcast between kinds.
    const keepsBitcasts = (): boolean => (castsKinds ??= selector.rules.rulesFor("G_BITCAST").some(isTypedRule));
    const select = (fn: MachineFunction): void => {
      checkLegality?.(fn);
      const applied = selectFunction(fn, run);
      if (log) logCoverage(log, cx.env.LIT_CURRENT_TESTCASE ?? "", target, applied);
    };
    return (fn) => withoutKinds(fn, () => select(fn), keepsBitcasts);
  },
} satisfies FunctionPass<OptionTable, SelectorTarget>;
