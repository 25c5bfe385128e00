import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../support/diagnostics.ts";
import { scratchFolder } from "./inputs.ts";
import { run } from "./run.ts";

/** Runs a suite under lit or mirlit, and returns each test's verdict by its path in the suite. */
export function verdictsOf(command: readonly string[]): Map<string, string> {
  const scratch = scratchFolder();
  const results = join(scratch, "results.json");
  // The corpus writes its outputs to CORPUS_OUT.
  const { stdout, stderr } = run([...command, "--skip-test-time-recording", "-o", results], {
    env: { CORPUS_OUT: scratch },
  });
  if (!existsSync(results)) throw new InputError(`no test ran\n${stdout}${stderr}`);
  const { tests }: { tests: { name: string; code: string }[] } = JSON.parse(readFileSync(results, "utf8"));
  return new Map(tests.map(({ name, code }) => [name.split(" :: ")[1], code]));
}
