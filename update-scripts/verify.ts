// `mirlit update --verify`

import { DEFAULT_EFFORT } from "../passes/semantics/check.ts";
import { showVerdict, type Verdict } from "../passes/semantics/verdict.ts";
import { compareLlcCall, type LlcCall } from "../passes/tools/equiv/llc-call.ts";
import type { Printed } from "./checks/format.ts";
import type { TestUpdate } from "./proposal.ts";
import { refuseDifferences } from "./verification.ts";

/** Throws if llc's output is not what the test computes. */
export async function requireSameMeaning(
  call: Pick<LlcCall, "args" | "cwd" | "env" | "stdout" | "runAgain" | "tools" | "stdin">,
  printed: ReadonlyMap<string, Printed>,
  { options, targets: plugins, notes, solver, signal, trace }: TestUpdate,
): Promise<void> {
  const functions = options.function?.length ? options.function : undefined;
  const verdicts = await compareLlcCall({
    ...call,
    plugins,
    effort: DEFAULT_EFFORT,
    solver,
    signal,
    functions,
  });
  const compared = new Set(verdicts.map(({ name }) => name));
  const detail = "llc ran no pass on its generic MIR";
  const others = [...printed].flatMap(([name, { body }]): Verdict[] => {
    const isWanted = body.length > 0 && (functions?.includes(name) ?? true);
    return isWanted && !compared.has(name) ? [{ kind: "UNKNOWN", name, detail }] : [];
  });
  for (const verdict of [...verdicts, ...others]) {
    notes.verdicts.push(verdict);
    trace(showVerdict(verdict));
  }
  refuseDifferences(verdicts);
}
