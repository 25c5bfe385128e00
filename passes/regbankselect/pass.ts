import { UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import type { FunctionPass } from "../llc/pass.ts";

const OPTIONS = {} as const satisfies OptionTable;

export default {
  kind: "function",
  title: "RegBankSelect",
  remarkName: "gisel-regbankselect",
  options: OPTIONS,
  needs: ["isSSA", "legalized"],
  gives: ["regBankSelected"],
  preserves: [],
  async prepare() {
    throw new UnsupportedError("not implemented yet");
  },
} satisfies FunctionPass<typeof OPTIONS>;
