import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { CanonicalFile } from "./bytes.ts";
import { CheckFile } from "./check-file.ts";
import { readOptions, validateOptions } from "./options.ts";
import { CheckError, toDiagnostic } from "./problem.ts";

/** The check file that a FileCheck command names. Nothing if it names none, or if its options are wrong. */
export function checkFileOf(args: readonly string[]): string | undefined {
  try {
    return readOptions(args, {}).checkPath;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * The warnings that FileCheck would give on a check file under each list of arguments, each once. A command that
 * FileCheck would refuse gives none: a run reports that loudly, and a test may expect it.
 */
export function lintCheckFile(
  name: string,
  content: Uint8Array,
  commands: readonly (readonly string[])[],
): Diagnostic[] {
  const warnings = new Map<string, Diagnostic>();
  for (const args of commands) {
    try {
      const options = readOptions(args, {});
      validateOptions(options);
      const file = new CanonicalFile(name, content, options.strictWhitespace);
      for (const problem of new CheckFile(file, options).finish()) {
        const warning = toDiagnostic(problem, "warning");
        warnings.set(`${warning.range?.start ?? warning.message}`, warning);
      }
    } catch (error) {
      if (!(error instanceof InputError || error instanceof CheckError)) throw error;
    }
  }
  return [...warnings.values()].sort((a, b) => (a.range?.start ?? 0) - (b.range?.start ?? 0));
}
