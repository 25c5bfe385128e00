// The file that `mirlit --rule-coverage-file` writes: for each rule that a suite reaches, by its stable name, the tests that do.
import { InputError } from "../../support/diagnostics.ts";
import { readSource } from "../../support/files.ts";

export interface CoverageFile {
  readonly targets: readonly {
    readonly target: string;
    readonly reached: Readonly<Record<string, readonly string[]>>;
  }[];
}

/** With `target`, only that one's rules. */
export function readReached(path: string, cwd: string, target?: string): Map<string, readonly string[]> {
  const file = readSource(path, cwd);
  try {
    const { targets } = JSON.parse(file.text) as CoverageFile;
    const entries = targets
      .filter((each) => each.target === (target ?? each.target))
      .flatMap(({ reached }) => Object.entries(reached));
    return new Map(entries.map(([name, tests]) => [name, tests.map(String)]));
  } catch {
    throw new InputError("this is no file that 'mirlit --rule-coverage-file' has written", file.range(0));
  }
}
