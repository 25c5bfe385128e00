// `mirlit update --verify`
import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { showVerdict, THOROUGH } from "../../passes/equiv/check.ts";
import { compareLlcCall } from "../../passes/equiv/llc-call.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import type { LlcCall } from "../llc-pool.ts";

/** Throws if llc's output is not what the test computes. `functions` is empty for all. */
export async function requireSameMeaning(
  test: SourceFile,
  { args, cwd, env }: LlcCall,
  stdout: string,
  functions: readonly string[] | undefined,
  trace: (line: string) => void,
): Promise<void> {
  const verdicts = await compareLlcCall({
    args,
    cwd,
    env,
    stdin: test,
    stdout,
    plugins: BUILT_IN_TARGETS,
    effort: THOROUGH,
    functions: functions?.length ? functions : undefined,
  });
  for (const verdict of verdicts) trace(showVerdict(verdict));
  const [first, ...others] = verdicts.filter(({ kind }) => kind === "DIFFERENT");
  if (!first) return;
  const notes = others.map((verdict) => ({
    severity: "note" as const,
    message: showVerdict(verdict),
    range: verdict.range,
  }));
  throw new InputError(showVerdict(first), first.range, notes);
}
