// Whether an update can cure a test's failure, as far as the test's text and its output tell.

import { skippedRuleIn } from "../passes/llc/skipped-rule.ts";
import type { Outcome } from "../runner/model.ts";
import { readScript } from "../runner/script/parse.ts";
import { InputError } from "../support/diagnostics.ts";
import type { SourceFile } from "../support/source.ts";
import type { Format } from "./checks/format.ts";
import { type LlcRun, readRunLines } from "./checks/run-lines.ts";
import { generatedFormat } from "./formats.ts";
import { isGenerated, textOfTest } from "./generated.ts";
import { MIR } from "./mir/format.ts";
import { isBodyLine } from "./mir/hand-written.ts";
import { isTestgenFile } from "./testgen/record.ts";

/** llc printed nothing, crashed, or gave up on a function. */
const LLC_FAILED =
  /FileCheck error: .* is empty|^(?:# \| )?(?:LLVM ERROR: |Stack dump:|warning: Instruction selection used fallback)|failedISel: +true/m;

/** The lines that an update would write afresh. */
function replaceableLines(file: SourceFile, format: Format, runs: readonly LlcRun[]): Set<number> {
  const unknown = runs.map(({ prefixes }) => ({ prefixes, functions: new Map() }));
  // What tells generated checks from hand-written ones is the same in every release.
  const checks = format.sortChecks(file, unknown, {}).flatMap(({ replaceable, isOwnLabel }) =>
    // A correct label fails only if llc does not print the function, which no update fixes.
    replaceable.filter(({ directive, pattern }) => directive !== "LABEL" || !isOwnLabel?.(pattern)),
  );
  return new Set(checks.map(({ line }) => file.lineNumberAt(line.range.start)));
}

function isTestgendCheck(line: string): boolean {
  const pattern = /^# CHECK-NEXT: (.*)/.exec(line)?.[1].trim();
  if (pattern !== undefined) return pattern === "..." || isBodyLine(pattern);
  return /^# CHECK(?:-LABEL: name: test_|: (?:define void @test_|attributes #|body: \|))/.test(line);
}

function failsOnGeneratedChecks({ test, result: { output } }: Outcome): boolean {
  const script = readScript(test);
  const { file } = script;
  const ran = [...output.matchAll(/^(?!# \|).*# RUN: at line (\d+)$/gm)].at(-1);
  const said = output.slice(ran?.index);
  if (LLC_FAILED.test(said) || (said.match(/^# error: command failed/gm)?.length ?? 0) > 1) return false;
  const failed = said
    .split(`${test.sourcePath}:`)
    .flatMap((text) => /^(\d+):\d+: error: /.exec(text)?.[1] ?? [])
    .map(Number);

  if (isTestgenFile(file.text) && test.sourcePath.endsWith("testgend.mir")) {
    const lines = file.text.split("\n");
    if (failed.length === 0)
      return (
        said.includes("IMPLICIT-CHECK-NOT: excluded string") || said.includes("-implicit-check-not='define void'\n")
      );
    return failed.every((line) => isTestgendCheck(lines[line - 1] ?? ""));
  }
  const format = generatedFormat(file.text) ?? MIR;
  const { runs } = readRunLines(script, test, test.config, format.runLineForm(file, {}));
  if (!runs.some(({ range }) => file.lineNumberAt(range.start) === Number(ran?.[1]))) return false;
  if (failed.length === 0)
    return (
      said.includes("no check strings found") &&
      runs.some(({ prefixes }) => !prefixes.some((prefix) => file.text.includes(`${prefix}-LABEL:`)))
    );
  const replaceable = replaceableLines(file, format, runs);
  return failed.every((line) => replaceable.has(line));
}

export function isStale(outcome: Outcome): boolean {
  const { test, result } = outcome;
  if (result.verdict.name !== "FAIL" || !isGenerated(textOfTest(test.sourcePath))) return false;
  if (result.warnings?.some(({ message }) => skippedRuleIn(message))) return false;
  try {
    return failsOnGeneratedChecks(outcome);
  } catch (error) {
    // The updater would stop at the same fault.
    if (error instanceof InputError) return false;
    throw error;
  }
}
