// `mirlit update --verify`
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import { showVerdict, THOROUGH, type Verdict } from "../../passes/semantics/check.ts";
import { compareLlcCall } from "../../passes/tools/equiv/llc-call.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import type { LlcCall } from "../llc-pool.ts";
import type { Notes } from "../proposal.ts";
import { printedFunctions } from "./llc-output.ts";

/** Throws if llc's output is not what the test computes. `functions` is empty for all. */
export async function requireSameMeaning(
  test: SourceFile,
  { args, cwd, env }: LlcCall,
  stdout: string,
  plugins: readonly TargetPlugin[],
  functions: readonly string[],
  notes: Notes,
  trace: (line: string) => void,
): Promise<void> {
  const verdicts = await compareLlcCall({
    args,
    cwd,
    env,
    stdin: test,
    stdout,
    plugins,
    effort: THOROUGH,
    functions: functions.length > 0 ? functions : undefined,
  });
  const compared = new Set(verdicts.map(({ name }) => name));
  const detail = "only generic MIR is compared, with generic MIR";
  const others = [...printedFunctions(stdout)].flatMap(([name, { body }]): Verdict[] => {
    const isWanted = body.length > 0 && (functions.length === 0 || functions.includes(name));
    return isWanted && !compared.has(name) ? [{ kind: "UNKNOWN", name, detail }] : [];
  });
  for (const verdict of [...verdicts, ...others]) {
    notes.verdicts.push(verdict);
    trace(showVerdict(verdict));
  }
  const [first, ...rest] = verdicts.filter(({ kind }) => kind === "DIFFERENT");
  if (!first) return;
  const more = rest.map((verdict) => ({
    severity: "note" as const,
    message: showVerdict(verdict),
    range: verdict.range,
  }));
  throw new InputError(showVerdict(first), first.range, more);
}
