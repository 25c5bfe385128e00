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
  "pin-end": { kind: "flag", help: "MIR: also check that each function ends there; =false takes that out" },
  "reset-variable-names": { kind: "flag", help: "MIR: number variables afresh, as LLVM's script does" },
  "print-fixed-stack": { kind: "flag", help: "MIR: also check each function's fixedStack" },
  filter: { kind: "list", valueName: "REGEX", help: "Check only the lines that match (in MIR, from LLVM 23)" },
  "filter-out": { kind: "list", valueName: "REGEX", help: "Do not check the lines that match" },
  "filter-out-after": { kind: "list", valueName: "REGEX", help: "Check no line after the first that matches" },
  "include-generated-funcs": {
    kind: "flag",
    help: "Assembly: check every function that llc prints, at the file's end",
  },
  "no-generate-body-for-unused-prefixes": { kind: "flag", help: "Assembly: write no list of unused prefixes" },
  no_x86_scrub_sp: { kind: "flag", help: "X86 assembly: check offsets from the stack pointer" },
  x86_scrub_rip: { kind: "flag", help: "X86 assembly: do not check symbols before (%rip)" },
  no_x86_scrub_mem_shuffle: { kind: "flag", help: "X86 assembly: check the operands of shuffles that read memory" },
  // As in LLVM's script, these three ask for what is done anyway.
  x86_scrub_sp: { kind: "flag" },
  no_x86_scrub_rip: { kind: "flag" },
  extra_scrub: { kind: "flag" },
  tool: { kind: "string", valueName: "NAME", help: "Assembly: take RUN lines with this program as if it were llc" },
  "default-march": { kind: "string", valueName: "ARCH", help: "Assembly: the target of a RUN line that names none" },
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
