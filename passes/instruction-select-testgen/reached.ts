// The file that `mirlit --rule-coverage-file` writes: for each rule that a suite reaches, by its stable name, the tests that do.

import { InputError } from "../../support/diagnostics.ts";
import { readSource } from "../../support/files.ts";
import type { SourceFile } from "../../support/source.ts";

export interface CoverageFile {
  readonly targets: readonly {
    readonly target: string;
    readonly reached: Readonly<Record<string, readonly string[]>>;
  }[];
}

function parse(file: SourceFile): { target: string; entries: [string, string[]][] }[] {
  try {
    return (JSON.parse(file.text) as CoverageFile).targets.map(({ target, reached }) => ({
      target,
      entries: Object.entries(reached).map(([name, tests]) => [name, tests.map(String)]),
    }));
  } catch {
    throw new InputError("this is no file that 'mirlit --rule-coverage-file' has written", file.range(0));
  }
}

/** With `name`, only that target's rules. */
export function readReached(path: string, cwd: string, name?: string): Map<string, readonly string[]> {
  const file = readSource(path, cwd);
  const targets = parse(file).filter(({ target }) => target === (name ?? target));
  if (targets.length === 0)
    throw new InputError(`no test of this run selected a function of ${name ?? "any target"}`, file.range(0));
  return new Map(targets.flatMap(({ entries }) => entries));
}
