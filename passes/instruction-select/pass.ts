import type { OptionTable } from "../../support/options.ts";
import { legalityCheck } from "../legalizer/legality-check.ts";
import type { FunctionPass, PassContext } from "../mir/pass.ts";
import type { Rule } from "../rules/rule.ts";
import { type Run, selectFunction } from "./driver.ts";
import { selectorFor } from "./selector.ts";
import type { SelectorTarget } from "./target.ts";

const OPTIONS = {} as const satisfies OptionTable;

async function coverageLog(
  { env }: PassContext,
  target: SelectorTarget,
): Promise<((applied: readonly Rule[]) => void) | undefined> {
  const log = env.MIRLIT_RULE_LOG;
  if (!log) return undefined;
  const { logCoverage } = await import("./coverage.ts");
  return (applied) => logCoverage(log, target, applied);
}

export function settingsOf({ options, codeModel, relocationModel }: PassContext): Run["settings"] {
  const given = Object.entries(options).map(([name, value]) => [name, value?.toString()] as const);
  return { ...Object.fromEntries(given), "code-model": codeModel, "relocation-model": relocationModel };
}

export default {
  kind: "function",
  title: "InstructionSelect",
  remarkName: "gisel-select",
  options: OPTIONS,
  needs: ["isSSA", "legalized", "regBankSelected"],
  gives: ["selected"],
  preserves: [],
  async prepare(cx, target) {
    const [selector, checkLegality, log] = await Promise.all([
      selectorFor(target),
      legalityCheck(cx, target),
      coverageLog(cx, target),
    ]);
    const run: Run = { ...cx, selector, settings: settingsOf(cx), warnedOf: new Set() };
    return (fn) => {
      checkLegality?.(fn);
      const applied = selectFunction(fn, run);
      log?.(applied);
    };
  },
} satisfies FunctionPass<typeof OPTIONS, SelectorTarget>;
