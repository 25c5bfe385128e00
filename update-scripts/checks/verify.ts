// `mirlit update --verify`

import { printedFunctions } from "../../passes/llc/printed-functions.ts";
import { DEFAULT_EFFORT } from "../../passes/semantics/check.ts";
import { showVerdict, type Verdict } from "../../passes/semantics/verdict.ts";
import { compareLlcCall, type LlcCall } from "../../passes/tools/equiv/llc-call.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { TestUpdate } from "../proposal.ts";

/** Throws if llc's output is not what the test computes. */
export async function requireSameMeaning(
  call: Pick<LlcCall, "args" | "cwd" | "env" | "stdout" | "runAgain">,
  { file, options, targets: plugins, notes, solver, trace }: TestUpdate,
): Promise<void> {
  const functions = options.function?.length ? options.function : undefined;
  const verdicts = await compareLlcCall({
    ...call,
    stdin: file.source,
    plugins,
    effort: DEFAULT_EFFORT,
    solver,
    functions,
  });
  const compared = new Set(verdicts.map(({ name }) => name));
  const detail = "only generic MIR is compared, with generic MIR";
  const others = [...printedFunctions(call.stdout)].flatMap(([name, { body }]): Verdict[] => {
    const isWanted = body.length > 0 && (functions?.includes(name) ?? true);
    return isWanted && !compared.has(name) ? [{ kind: "UNKNOWN", name, detail }] : [];
  });
  for (const verdict of [...verdicts, ...others]) {
    notes.verdicts.push(verdict);
    trace(showVerdict(verdict));
  }
  const [first, ...rest] = verdicts.filter(({ kind }) => kind === "DIFFERENT");
  if (!first) return;
  const more = rest.map((each): Diagnostic => ({ severity: "note", message: showVerdict(each), range: each.range }));
  throw new InputError(showVerdict(first), first.range, more);
}
