// Selects generated tests with an llc that may crash, hang or give up on any of them.
import { memoized } from "../../support/memoized.ts";
import { type GeneratedTest, mirOf } from "./generated-tests.ts";
import type { Llc } from "./llc.ts";
import { type PrintedFunction, printedFunctions } from "./printed-functions.ts";
import type { LlcResult } from "./result.ts";

export const SELECT_OPTIONS = [
  "-run-pass=instruction-select",
  "-disable-gisel-legality-check",
  "-verify-machineinstrs",
  "-simplify-mir",
];

export const MIR_ON_STDIN = ["-x", "mir", "-o", "-", "-"];

/** llc says why it gives up on a function, and goes on. */
const KEEP_GOING = ["-global-isel-abort=0", "-pass-remarks-missed=gisel-select"];

export type SelectResult =
  | { readonly kind: "selected"; readonly printed: PrintedFunction }
  | { readonly kind: "unselected" | "crashed"; readonly reason: string };

export interface SelectResults {
  readonly results: ReadonlyMap<string, SelectResult>;
  /** A limit for one call of llc on all that it selected. */
  readonly secondsForAll: number;
}

const moduleOf = (tests: readonly GeneratedTest[]): string =>
  tests.length > 0 ? mirOf(tests) : "--- |\n  declare void @probe()\n...\n";

function readOutput({ stdout, stderr }: LlcResult): (name: string) => SelectResult {
  const functions = printedFunctions(stdout);
  const remarks = stderr.matchAll(/^remark: \S+ (.*) \(in function: (\w+)\)$/gm);
  const reasons = new Map(Array.from(remarks, ([, text, name]) => [name, text]));
  return (name) => {
    const printed = functions.get(name);
    if (!printed) return { kind: "unselected", reason: "llc did not print it" };
    if (printed.failedISel) return { kind: "unselected", reason: reasons.get(name) ?? "cannot select" };
    return { kind: "selected", printed };
  };
}

/** `args` name the target. */
export async function selectEach(
  llc: Llc,
  args: readonly string[],
  tests: readonly GeneratedTest[],
  verifies: boolean = true,
): Promise<SelectResults> {
  const options = SELECT_OPTIONS.filter((option) => verifies || option !== "-verify-machineinstrs");
  const all = [...args, ...options, ...KEEP_GOING, ...MIR_ON_STDIN];
  const { results, secondsForAll } = await llc.runEach(all, tests, moduleOf);
  const outputOf = memoized(readOutput);
  const selected = Array.from(results, ([name, result]): [string, SelectResult] => {
    if (result.kind === "compiled") return [name, outputOf(result.run)(name)];
    return [name, { kind: result.kind === "crashed" ? "crashed" : "unselected", reason: result.reason }];
  });
  return { results: new Map(selected), secondsForAll };
}
