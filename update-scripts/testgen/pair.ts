// The texts of a testgend file and its selected file. Nothing is written here.

import { MIR_ON_STDIN } from "../../passes/llc/arguments.ts";
import { type GeneratedTest, inert, mirOf, testsIn } from "../../passes/llc/generated-tests.ts";
import type { Llc } from "../../passes/llc/llc.ts";
import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { SELECT_OPTIONS, type SelectResult, type SelectResults, selectEach } from "../../passes/llc/select.ts";
import type { Release } from "../../passes/target/releases.ts";
import { InputError } from "../../support/diagnostics.ts";
import { inRunLine } from "../../support/quote.ts";
import { SourceFile } from "../../support/source.ts";
import { asLiteral } from "../checks/patterns.ts";
import { rewriteChecks } from "../mir/rewrite.ts";
import { sortArguments } from "./arguments.ts";
import { type Pair, type PairArguments, recordLines } from "./record.ts";

const TESTGEN_OPTIONS = [
  "-run-pass=instruction-select-testgen",
  "-testgen-set-all-features",
  "-verify-machineinstrs",
  "-simplify-mir",
];

export interface LeftOut {
  readonly name: string;
  readonly reason: string;
}

export interface NewPair extends Pair<string> {
  readonly leftOut: readonly LeftOut[];
}

/** What testgen gives, and what llc makes of it. */
export interface Selection extends SelectResults {
  readonly llc: Llc;
  /** They name the target. */
  readonly args: readonly string[];
  readonly mir: string;
  readonly all: readonly GeneratedTest[];
  readonly leftOut: readonly LeftOut[];
}

/** Each list of words is a line. */
function runLines(...lines: readonly (readonly string[])[]): string[] {
  const texts = lines.filter((words) => words.length > 0).map((words) => words.join(" "));
  return texts.map((text, index) => `# RUN: ${index > 0 ? "  " : ""}${text}${index < texts.length - 1 ? " \\" : ""}`);
}

function leftOutLines(leftOut: readonly LeftOut[]): string[] {
  if (leftOut.length === 0) return [];
  return [
    "#",
    "# Left out, since llc does not select them:",
    ...leftOut.map(({ name, reason }) => `#   ${name}: ${inert(reason)}`),
  ];
}

async function generate(args: readonly string[], llc: Llc): Promise<string> {
  const result = await llc.with({ program: "builtin", timeout: 0 }).run(args, "");
  if (!result.failure) return result.stdout;
  throw new InputError(result.stderr.trimEnd().replace(/^(llc: )?error: /, "") || `testgen ${result.failure}`);
}

/** Checks on the IR declarations catch a function that is added or lost. Checks on the bodies catch a change. */
function testgendChecks(mir: string, tests: readonly GeneratedTest[]): string[] {
  const declarations = mir.slice(0, mir.indexOf("\n...\n")).match(/(?<=^ {2})(define|attributes) .*/gm) ?? [];
  const line = (text: string): string =>
    text.trim() ? `# CHECK-NEXT: ${asLiteral(text.trim())}` : "# CHECK-NEXT: {{  $}}";
  return [
    "",
    ...declarations.map((text) => `# CHECK: ${asLiteral(text)}`),
    ...tests.flatMap(({ name, body }) => [
      "",
      `# CHECK-LABEL: name: ${name}`,
      "# CHECK: body: |",
      ...[...body, "..."].map(line),
    ]),
  ];
}

async function selectedBody(
  tests: readonly GeneratedTest[],
  { llc, args, results, secondsForAll }: Selection,
  release: Release,
): Promise<string> {
  // The checks come from one run on all the tests, as the file's RUN line will do.
  const file = new SourceFile("selected.mir", mirOf(tests));
  const result = await llc.run([...args, ...SELECT_OPTIONS, ...MIR_ON_STDIN], file.text, secondsForAll);
  const functions = printedFunctions(result.stdout);
  if (result.timedOut) {
    const message = `llc: it ${result.failure} on all the tests together, so their checks come from its runs on batches`;
    llc.options.warn({ severity: "warning", message });
    for (const [name, each] of results) if (each.kind === "selected") functions.set(name, each.printed);
  } else if (result.failure || tests.some(({ name }) => functions.get(name)?.failedISel ?? true)) {
    throw llc.error(`llc ${result.failure ?? "fails"} on the tests together, though it selects them apart`, result);
  }
  const text = rewriteChecks(file, [{ prefixes: ["CHECK"], functions }], { release })
    .map(({ after }) => after)
    .join("");
  return text.slice(text.indexOf("--- |\n"));
}

const targetOf = ({ triple }: PairArguments): string => `-mtriple=${triple}`;
const exclusionsOf = (leftOut: readonly LeftOut[]): string[] =>
  leftOut.map(({ name }) => `-testgen-exclude-rules=${name}`);

function testgenArguments(recorded: PairArguments): string[] {
  return [targetOf(recorded), ...TESTGEN_OPTIONS, ...sortArguments(recorded.args).testgen];
}

export function headersOf(recorded: PairArguments, leftOut: readonly LeftOut[]): Pair<string[]> {
  const { testgen, select } = sortArguments(recorded.args);
  const target = inRunLine([targetOf(recorded)]);
  return {
    testgend: [
      ...recordLines(recorded),
      "# REQUIRES: mirlit",
      ...runLines(
        ["mirlit llc", ...target, ...TESTGEN_OPTIONS.slice(0, 2)],
        [...TESTGEN_OPTIONS.slice(2), ...inRunLine(testgen)],
        ...exclusionsOf(leftOut).map((exclusion) => [exclusion]),
        ["%s -o - | FileCheck %s --match-full-lines --implicit-check-not='define void'"],
      ),
      ...leftOutLines(leftOut),
    ],
    selected: [
      ...recordLines(recorded),
      ...runLines(
        ["llc", ...target, ...inRunLine(select), SELECT_OPTIONS[0]],
        [...SELECT_OPTIONS.slice(1), "%s -o - | FileCheck %s"],
      ),
      ...leftOutLines(leftOut),
    ],
  };
}

export function unselected(
  tests: readonly GeneratedTest[],
  resultOf: (test: GeneratedTest) => SelectResult | undefined,
): LeftOut[] {
  return tests.flatMap((test) => {
    const result = resultOf(test);
    return result && result.kind !== "selected" ? { name: test.name, reason: result.reason } : [];
  });
}

export async function selectTests(recorded: PairArguments, llc: Llc): Promise<Selection> {
  const args = [targetOf(recorded), ...sortArguments(recorded.args).select];
  const mir = await generate(testgenArguments(recorded), llc);
  const all = testsIn(mir);
  if (all.length === 0) throw new InputError("testgen makes no test for these rules; 'mirlit rules' says why");
  const found = await selectEach(llc, args, all);
  return { ...found, llc, args, mir, all, leftOut: unselected(all, ({ name }) => found.results.get(name)) };
}

export async function pairOf(recorded: PairArguments, selection: Selection, release: Release): Promise<NewPair> {
  const { leftOut, llc } = selection;
  const mir =
    leftOut.length > 0 ? await generate([...testgenArguments(recorded), ...exclusionsOf(leftOut)], llc) : selection.mir;
  const tests = leftOut.length > 0 ? testsIn(mir) : selection.all;
  const headers = headersOf(recorded, leftOut);
  return {
    testgend: [...headers.testgend, ...testgendChecks(mir, tests), ""].join("\n"),
    selected: [...headers.selected, await selectedBody(tests, selection, release)].join("\n"),
    leftOut,
  };
}
