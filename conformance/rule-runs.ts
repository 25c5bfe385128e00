// `mirlit rules`, as data.
import type { ListedRule, Listing } from "../passes/tools/rules/listing.ts";
import { llvmTool, scratchFolder } from "./inputs.ts";
import { MIRLIT, run } from "./run.ts";

let reproducers: string | undefined;

/** Gives what it said instead, if it listed nothing. */
export function listRules(args: readonly string[], env?: Record<string, string>): readonly ListedRule[] | string {
  const { stdout, stderr } = run([...MIRLIT, "rules", "--format=json", "--show=rules", ...args], { env });
  return stdout ? (JSON.parse(stdout) as Listing).rules : stderr;
}

export const runOptions = (): string[] => [
  `--llc=${llvmTool("llc")}`,
  "--run",
  "-o",
  (reproducers ??= scratchFolder()),
];
