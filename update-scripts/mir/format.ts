// The tests of update_mir_test_checks.py.
import { type PrintedFunction, printedFunctions, unquoteName } from "../../passes/llc/printed-functions.ts";
import { type Format, prefixesOfAll } from "../checks/format.ts";
import { headerFor, MIR_SCRIPT } from "../checks/header.ts";
import { checksAmong } from "../checks/old-checks.ts";
import { evidenceOf, handWritten } from "./hand-written.ts";
import { outline } from "./outline.ts";
import { rewriteChecks } from "./rewrite.ts";

export const MIR: Format<PrintedFunction> = {
  script: MIR_SCRIPT,
  runLineForm: () => ({ takesCommandsBefore: false }),
  readerFor: async () => (run) => printedFunctions(run.stdout),
  rewrite: rewriteChecks,
  sortChecks(test, runs, options) {
    const evidence = evidenceOf(headerFor(test, MIR_SCRIPT, options), options);
    const prefixes = prefixesOfAll(runs);
    return outline(test).map((section) => {
      const checks = checksAmong(section.lines, prefixes);
      const own = handWritten(section.lines, checks, evidence);
      if (section.kind !== "function") return { replaceable: [], handWritten: own };
      const isOwnLabel = (pattern: string): boolean => unquoteName(pattern.replace(/^name: +/, "")) === section.name;
      return { replaceable: own.length > 0 ? [] : checks, handWritten: own, isOwnLabel };
    });
  },
};
