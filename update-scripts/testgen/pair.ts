// The texts of a testgend file and its selected file. Nothing is written here.
import { quote } from "../../runner/shell/quote.ts";
import { InputError } from "../../support/diagnostics.ts";
import { SourceFile } from "../../support/source.ts";
import { printedFunctions } from "../checks/llc-output.ts";
import { rewriteChecks } from "../checks/rewrite.ts";
import { asLiteral } from "../checks/variables.ts";
import { LIMITS } from "../limits.ts";
import { sortArguments } from "./arguments.ts";
import { type Pair, type PairArguments, recordLines } from "./record.ts";
import { llcError, runSelector, SELECT_OPTIONS, type Selecting, selectEach } from "./select.ts";
import { type GeneratedTest, inert, mirOf, testsIn } from "./tests.ts";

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

/** The llc that selects, before it has arguments. */
export type Llc = Omit<Selecting, "args">;

/** Each list of words is a line. */
function runLines(...lines: readonly (readonly string[])[]): string[] {
  const texts = lines.filter((words) => words.length > 0).map((words) => words.join(" "));
  return texts.map((text, index) => `# RUN: ${index > 0 ? "  " : ""}${text}${index < texts.length - 1 ? " \\" : ""}`);
}

const inRunLine = (words: readonly string[]): string[] => words.map((word) => quote(word).replaceAll("%", "%%"));

function leftOutLines(leftOut: readonly LeftOut[]): string[] {
  if (leftOut.length === 0) return [];
  return [
    "#",
    "# Left out, since llc does not select them:",
    ...leftOut.map(({ name, reason }) => `#   ${name}: ${inert(reason)}`),
  ];
}

async function generate(args: readonly string[], { pool, cwd, env }: Llc): Promise<string> {
  const result = await pool.run({ program: "builtin", args, stdin: "", cwd, env }, 0);
  if (!result.failure) return result.stdout;
  throw new InputError(result.stderr.trimEnd().replace(/^(llc: )?error: /, "") || `testgen ${result.failure}`);
}

/** Every function is named twice, so one that is added or lost is noticed in the IR, and one that changes in its body. */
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

async function selectedBody(tests: readonly GeneratedTest[], llc: Selecting): Promise<string> {
  // The checks come from the very run that the file will make.
  const file = new SourceFile("selected.mir", mirOf(tests));
  const result = await runSelector(llc, file.text, llc.seconds * Math.ceil(tests.length / LIMITS.testsInBatch));
  if (result.failure)
    throw llcError(`llc ${result.failure} on the tests together, though it selects them apart`, result);
  const edits = rewriteChecks(file, [{ prefixes: ["CHECK"], functions: printedFunctions(result.stdout) }], {});
  const text = edits.map(({ after }) => after).join("");
  return text.slice(text.indexOf("\n") + 1);
}

export async function makePair(recorded: PairArguments, llc: Llc): Promise<NewPair> {
  const sorted = sortArguments(recorded.args);
  const target = `-mtriple=${recorded.triple}`;
  const testgen = [target, ...TESTGEN_OPTIONS, ...sorted.testgen];
  const selecting = { ...llc, args: [target, ...sorted.select] };
  const whole = await generate(testgen, llc);
  const all = testsIn(whole);
  if (all.length === 0) throw new InputError("testgen makes no test for these rules; 'mirlit rules' says why");

  const outcomes = await selectEach(all, selecting);
  const leftOut = all.flatMap(({ name }): LeftOut[] => {
    const outcome = outcomes.get(name)!;
    return outcome.kind === "selected" ? [] : [{ name, reason: outcome.reason }];
  });
  if (leftOut.length === all.length)
    throw new InputError(`llc selects none of the tests; on ${leftOut[0].name}: ${leftOut[0].reason}`);
  const exclusions = leftOut.map(({ name }) => `-testgen-exclude-rules=${name}`);
  const mir = leftOut.length > 0 ? await generate([...testgen, ...exclusions], llc) : whole;
  const tests = mir === whole ? all : testsIn(mir);

  const testgend = [
    ...recordLines(recorded),
    "# REQUIRES: mirlit",
    ...runLines(
      ["mirlit llc", ...inRunLine([target]), ...TESTGEN_OPTIONS.slice(0, 2)],
      [...TESTGEN_OPTIONS.slice(2), ...inRunLine(sorted.testgen)],
      ...exclusions.map((exclusion) => [exclusion]),
      ["%s -o - | FileCheck %s --match-full-lines --implicit-check-not='define void'"],
    ),
    ...leftOutLines(leftOut),
    ...testgendChecks(mir, tests),
    "",
  ];
  const selected = [
    ...recordLines(recorded),
    ...runLines(
      ["llc", ...inRunLine(selecting.args), SELECT_OPTIONS[0]],
      [...SELECT_OPTIONS.slice(1), "%s -o - | FileCheck %s"],
    ),
    ...leftOutLines(leftOut),
    await selectedBody(tests, selecting),
  ];
  return { testgend: testgend.join("\n"), selected: selected.join("\n"), leftOut };
}
