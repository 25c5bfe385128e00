import { UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import type { FunctionPass } from "../llc/pass.ts";

const OPTIONS = {} as const satisfies OptionTable;

export default {
  kind: "function",
  title: "Legalizer",
  remarkName: "gisel-legalize",
  options: OPTIONS,
  needs: ["isSSA"],
  gives: ["legalized"],
  preserves: [],
  async prepare() {
    throw new UnsupportedError("not implemented yet");
  },
} satisfies FunctionPass<typeof OPTIONS>;
