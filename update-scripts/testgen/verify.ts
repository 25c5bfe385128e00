// `--verify`, for a pair.

import { type RunTools, toolsWith } from "../../passes/semantics/options.ts";
import { SELECTED, type Verdict } from "../../passes/semantics/verdict.ts";
import { compareGenerated, GENERATED_EFFORT } from "../../passes/tools/equiv/generated.ts";
import type { Notes } from "../proposal.ts";
import { refuseDifferences } from "../verification.ts";
import type { Selection } from "./pair.ts";

export interface PairCheck {
  readonly runTools: RunTools;
  readonly signal: AbortSignal;
}

/** Runs what llc has selected, and throws if any of it computes something else than its test. */
export async function verifySelection(
  { llc, args, all, results }: Selection,
  check: PairCheck,
  notes: Notes,
): Promise<void> {
  const tests = all.flatMap((test) => {
    const result = results.get(test.name);
    return result?.kind === "selected" ? { test, document: result.printed.document } : [];
  });
  const { program, cwd, env } = llc.options;
  const tools = toolsWith(check.runTools, program);
  const [verdicts] = tools.assembler
    ? await compareGenerated([{ tests, effort: GENERATED_EFFORT }], { args, cwd, env, tools }, check.signal)
    : [tests.map(({ test }): Verdict => ({ kind: "UNKNOWN", name: test.name, detail: SELECTED }))];
  for (const verdict of verdicts) notes.verdicts.push(verdict);
  refuseDifferences(verdicts);
}
