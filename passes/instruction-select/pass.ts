import { UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import type { FunctionPass } from "../llc/pass.ts";

const OPTIONS = {} as const satisfies OptionTable;

export default {
  kind: "function",
  title: "InstructionSelect",
  remarkName: "gisel-select",
  options: OPTIONS,
  needs: ["isSSA", "legalized", "regBankSelected"],
  gives: ["selected"],
  preserves: [],
  async prepare() {
    throw new UnsupportedError("not implemented yet");
  },
} satisfies FunctionPass<typeof OPTIONS>;
