// The options of `mirlit update`.

import { LIMITS } from "../passes/llc/limits.ts";
import { PROOF_OPTIONS, RUN_OPTIONS } from "../passes/semantics/options.ts";
import { SUITE_OPTIONS, UPDATE_OPTIONS } from "../runner/options.ts";
import type { OptionTable, OptionValues } from "../support/options.ts";
import type { Filter } from "./checks/filters.ts";

export const OPTIONS = {
  help: { kind: "flag", aliases: ["h"], help: "Show this" },
  check: { kind: "flag", help: "Change nothing, and exit with 1 if a file is stale or none could be checked" },
  diff: { kind: "flag", help: "Change nothing, and show what would change" },
  review: { kind: "flag", help: "Show each changed function, to accept or skip" },
  verify: { kind: "flag", help: "Refuse to update a file if llc changes what one of its functions computes" },
  ...PROOF_OPTIONS,
  ...RUN_OPTIONS,
  function: { kind: "list", valueName: "NAME", help: "Update only this function" },
  "pin-end": { kind: "flag", help: "Also check that each function ends there; =false takes that out" },
  "reset-variable-names": { kind: "flag", help: "Number variables afresh, as LLVM's script does" },
  "print-fixed-stack": { kind: "flag", help: "Also check each function's fixedStack" },
  filter: { kind: "list", valueName: "REGEX", help: "Check only the lines that match (LLVM 23 and later)" },
  "filter-out": { kind: "list", valueName: "REGEX", help: "Do not check the lines that match" },
  "filter-out-after": { kind: "list", valueName: "REGEX", help: "Check no line after the first that matches" },
  "update-only": { kind: "flag", aliases: ["u"], help: "Pass over files that are not generated" },
  "force-update": { kind: "flag", help: "Also update files that another script generated" },
  version: { kind: "integer", valueName: "N", help: "The format version to put in a new header" },
  ...UPDATE_OPTIONS,
  strict: { kind: "flag", help: "Leave a file with a warning as it is, and exit with 1" },
  verbose: { kind: "flag", aliases: ["v"], help: "Print each llc command" },
  workers: { kind: "integer", aliases: ["j"], joined: true, valueName: "N", help: "Work on this many files at a time" },
  timeout: {
    kind: "integer",
    valueName: "N",
    help: `End llc after this many seconds (${LIMITS.llcSeconds}; 0 for never)`,
  },
  "llc-binary": { kind: "string", valueName: "PATH", help: "Use this llc, and read no suite's config" },
  ...SUITE_OPTIONS,
  filecheck: { kind: "string" },
} as const satisfies OptionTable;

export interface UpdateOptions extends Partial<OptionValues<typeof OPTIONS>> {
  /** All three kinds, in the order given. */
  readonly filters?: readonly Filter[];
}
