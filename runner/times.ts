// .lit_test_times.txt, which lit reads and writes too: seconds and a path on each line, negated after a failure.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeFolder, readSource, systemReason } from "../support/files.ts";
import { replaceFile } from "../support/replace-file.ts";
import type { Outcome, Suite } from "./model.ts";
import { plainWarning, type Warning } from "./warnings.ts";

const NAME = ".lit_test_times.txt";

export function readTimes({ execRoot, sourceRoot }: Suite, warn: (warning: Warning) => void): Map<string, number> {
  const times = new Map<string, number>();
  const file = [execRoot, sourceRoot].map((root) => join(root, NAME)).find((path) => existsSync(path));
  if (file === undefined) return times;
  try {
    const lines = readSource(file, ".").text.split(/\r?\n/);
    let damaged = 0;
    for (const [index, line] of lines.entries()) {
      const [, seconds, path] = /^(\S+) (.+)$/.exec(line) ?? [];
      if (Number.isFinite(Number(seconds))) times.set(path, Number(seconds));
      else if (line) damaged ||= index + 1;
    }
    if (damaged) warn(plainWarning("this line is not a time and a test's path, so it is dropped", file, damaged));
  } catch (error) {
    warn(plainWarning((error as Error).message));
  }
  return times;
}

/** Returns why a file could not be saved. That only costs the next run its order, so it is no warning. */
export function recordTimes(outcomes: readonly Outcome[]): string[] {
  const byFile = new Map<string, Map<string, number>>();
  for (const { test, result } of outcomes) {
    if (result.elapsed === undefined) continue;
    const file = `${test.suite.execRoot}/${NAME}`;
    // Read afresh, since another run may have written it meanwhile.
    const times = byFile.get(file) ?? readTimes(test.suite, () => {});
    byFile.set(file, times.set(test.path, result.verdict.isFailure ? -result.elapsed : result.elapsed));
  }
  return [...byFile].flatMap(([file, times]) => {
    const lines = [...times].flatMap(([path, time]) =>
      /[\r\n]/.test(path) ? [] : `${time.toExponential(6)} ${path}\n`,
    );
    try {
      makeFolder(dirname(file));
      replaceFile(file, lines.join(""));
      return [];
    } catch (error) {
      return `could not save test times in '${file}': ${systemReason(error)}`;
    }
  });
}
