// The texts of a testgend file and its selected file. Nothing is written here.

import { type GeneratedTest, inert, mirOf, testsIn } from "../../passes/llc/generated-tests.ts";
import type { Llc } from "../../passes/llc/llc.ts";
import type { PrintedFunction } from "../../passes/llc/printed-functions.ts";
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
export interface Selection {
  readonly llc: Llc;
  /** They name the target. */
  readonly args: readonly string[];
  readonly mir: string;
  readonly all: readonly GeneratedTest[];
  readonly results: SelectResults;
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

function selectedBody({ all, results }: Selection, release: Release): string {
  const functions = new Map<string, PrintedFunction>();
  for (const [name, result] of results) if (result.kind === "selected") functions.set(name, result.printed);
  const file = new SourceFile("selected.mir", mirOf(all.filter(({ name }) => functions.has(name))));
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
  const results = await selectEach(llc, args, all);
  return { llc, args, mir, all, results, leftOut: unselected(all, ({ name }) => results.get(name)) };
}

export async function pairOf(recorded: PairArguments, selection: Selection, release: Release): Promise<NewPair> {
  const { leftOut, llc } = selection;
  const mir =
    leftOut.length > 0 ? await generate([...testgenArguments(recorded), ...exclusionsOf(leftOut)], llc) : selection.mir;
  const tests = leftOut.length > 0 ? testsIn(mir) : selection.all;
  const headers = headersOf(recorded, leftOut);
  return {
    testgend: [...headers.testgend, ...testgendChecks(mir, tests), ""].join("\n"),
    selected: [...headers.selected, selectedBody(selection, release)].join("\n"),
    leftOut,
  };
}
