// Selects generated tests with an llc that may crash, hang or give up on any of them.

import { addTo } from "../../support/maps.ts";
import { memoized } from "../../support/memoized.ts";
import { MIR_ON_STDIN } from "./arguments.ts";
import { type GeneratedTest, mirOf, NO_FUNCTIONS } from "./generated-tests.ts";
import { givingUpIn, KEEP_GOING } from "./giving-up.ts";
import type { Llc } from "./llc.ts";
import { type PrintedFunction, printedFunctions } from "./printed-functions.ts";
import type { LlcResult } from "./result.ts";

export const SELECT_OPTIONS = [
  "-run-pass=instruction-select",
  "-disable-gisel-legality-check",
  "-verify-machineinstrs",
  "-simplify-mir",
];

export type SelectResult =
  | { readonly kind: "selected"; readonly printed: PrintedFunction }
  | { readonly kind: "unselected" | "crashed"; readonly reason: string };

/** By the test's name. */
export type SelectResults = ReadonlyMap<string, SelectResult>;

/**
 * llc rebuilds its tables of names for each function whose subtarget is not that of the first in the file, which takes
 * ten times as long as selecting a test.
 */
function bySubtarget(tests: readonly GeneratedTest[]): GeneratedTest[] {
  const groups = new Map<string, GeneratedTest[]>();
  for (const test of tests) addTo(groups, test.attributes, test);
  return [...groups.values()].flat();
}

const moduleOf = (tests: readonly GeneratedTest[]): string => (tests.length > 0 ? mirOf(tests) : NO_FUNCTIONS);

function readOutput({ stdout, stderr }: LlcResult): (name: string) => SelectResult {
  const functions = printedFunctions(stdout);
  const remarks = givingUpIn(stderr);
  return (name) => {
    const printed = functions.get(name);
    if (!printed) return { kind: "unselected", reason: "llc did not print it" };
    if (printed.failedISel) return { kind: "unselected", reason: remarks.get(name)?.reason ?? "cannot select" };
    return { kind: "selected", printed };
  };
}

/** `args` name the target. */
export function selectEach(
  llc: Llc,
  args: readonly string[],
  tests: readonly GeneratedTest[],
  verifies: boolean = true,
): Promise<SelectResults> {
  return runEach(
    llc,
    [...args, ...SELECT_OPTIONS.filter((option) => verifies || option !== "-verify-machineinstrs")],
    tests,
  );
}

/** A function counts as selected if the last of the passes is done with it. */
export function runPassesOnEach(
  llc: Llc,
  args: readonly string[],
  passes: readonly string[],
  tests: readonly GeneratedTest[],
): Promise<SelectResults> {
  return runEach(llc, [...args, `-run-pass=${passes.join()}`, "-verify-machineinstrs", "-simplify-mir"], tests);
}

async function runEach(llc: Llc, args: readonly string[], tests: readonly GeneratedTest[]): Promise<SelectResults> {
  const all = [...args, ...KEEP_GOING, ...MIR_ON_STDIN];
  const results = await llc.runEach(all, bySubtarget(tests), moduleOf);
  const outputOf = memoized(readOutput);
  const selected = Array.from(results, ([name, result]): [string, SelectResult] => {
    if (result.kind === "compiled") return [name, outputOf(result.run)(name)];
    return [name, { kind: result.kind === "crashed" ? "crashed" : "unselected", reason: result.reason }];
  });
  return new Map(selected);
}
