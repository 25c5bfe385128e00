import { UnsupportedError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import type { ModulePass } from "../llc/pass.ts";

const OPTIONS = {} as const satisfies OptionTable;

export default {
  kind: "module",
  title: "InstructionSelectTestgen",
  options: OPTIONS,
  async run() {
    throw new UnsupportedError("not implemented yet");
  },
} satisfies ModulePass<typeof OPTIONS>;
