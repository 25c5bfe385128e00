import { InputError, UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import type { TargetLegality } from "../legalizer/hooks.ts";
import { legalityCheck } from "../legalizer/legality-check.ts";
import { withoutKinds } from "../mir/kinds/index.ts";
import type { FunctionPass } from "../mir/pass.ts";
import type { Target, TargetWith } from "../target/target.ts";
import { BankSelector } from "./driver.ts";
import type { TargetBanks } from "./hooks.ts";

const OPTIONS = {
  "regbankselect-fast": { kind: "flag", help: "Give each instruction its default banks (default)" },
  "regbankselect-greedy": { kind: "flag" },
} as const satisfies OptionTable;

/** With one bank there is no choice, so it takes no hooks. */
function onlyBank({ name, description: { banks } }: Target): TargetBanks {
  if (banks.length === 1) return { usualBank: () => banks[0].name };
  throw new UnsupportedError(
    `${name} has ${banks.length} register banks and no hooks to choose among them; give yours with -target-hooks`,
  );
}

export default {
  kind: "function",
  title: "RegBankSelect",
  remarkName: "gisel-regbankselect",
  options: OPTIONS,
  needs: ["isSSA", "legalized"],
  gives: ["regBankSelected"],
  clears: ["noPhis"],
  preserves: [],
  async prepare(cx, target) {
    if (cx.options["regbankselect-greedy"]) throw new UnsupportedError("regbankselect has only its fast mode");
    const [banks, checkLegality] = await Promise.all([target.part("banks"), legalityCheck(cx, target)]);
    if (banks && typeof banks.usualBank !== "function")
      throw new InputError("the target's 'banks' has no function 'usualBank'");
    const selector = new BankSelector(banks ?? onlyBank(target), cx.debug);
    return (fn) =>
      withoutKinds(fn, () => {
        checkLegality?.(fn);
        selector.run(fn);
      });
  },
} satisfies FunctionPass<typeof OPTIONS, TargetWith<{ banks: TargetBanks; legality: TargetLegality }>>;
