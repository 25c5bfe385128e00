// Gives llc many functions at a time, and splits a batch that fails until the functions at fault are found.
import { chunks } from "../../support/chunks.ts";
import { LIMITS } from "./limits.ts";
import { describeFailure, type LlcResult } from "./result.ts";
import { skippedRuleIn } from "./skipped-rule.ts";

export type FunctionResult =
  /** `run` is that of its whole batch. */
  | { readonly kind: "compiled"; readonly run: LlcResult }
  /** The built-in llc's output is unreliable where it had to skip a rule. */
  | {
      readonly kind: "crashed" | "unreliable";
      readonly reason: string;
      readonly pass?: string;
      readonly hangs?: boolean;
      readonly stderr?: string;
    };

/** A batch that fails without naming a function is cut into this many, since each round may last the whole time limit. */
const PIECES = 8;

function crashIn(run: LlcResult): FunctionResult {
  const pass = [...run.stderr.matchAll(/Running pass '(.*)' on function/g)].at(-1)?.[1];
  return { kind: "crashed", reason: describeFailure(run), pass, hangs: run.timedOut, stderr: run.stderr };
}

/** The functions that llc's own words show to be at fault. */
function blamedIn(run: LlcResult): Map<string, FunctionResult> {
  if (run.failure) {
    const name = /(?:on function '@?|^- function: +)(\w+)/m.exec(run.stderr)?.[1];
    return new Map(name === undefined ? [] : [[name, crashIn(run)]]);
  }
  const skipped = run.warnings.flatMap((line) => skippedRuleIn(line) ?? []);
  return new Map(
    skipped.map(({ functionName, reason }) => [
      functionName,
      { kind: "unreliable", reason: `it rests on a rule that mirlit cannot evaluate: ${reason}` },
    ]),
  );
}

export interface BatchOptions<Item> {
  readonly size?: number;
  /** Gets each batch of several that llc crashes on. It may be that none of them crashes it alone. */
  readonly onCrash?: (batch: readonly Item[], crash: FunctionResult) => void;
}

export async function runInBatches<Item extends { readonly name: string }>(
  functions: readonly Item[],
  runLlc: (batch: readonly Item[]) => Promise<LlcResult>,
  { size = LIMITS.testsInBatch, onCrash }: BatchOptions<Item> = {},
): Promise<Map<string, FunctionResult>> {
  const results = new Map<string, FunctionResult>();

  /** Records what a run shows, and returns the batches to try next. */
  function record(batch: readonly Item[], run: LlcResult): Item[][] {
    if (run.failure && !run.timedOut && batch.length > 1) onCrash?.(batch, crashIn(run));
    const blamed = blamedIn(run);
    const first = batch.findIndex(({ name }) => blamed.has(name));
    if (first >= 0) {
      for (const { name } of batch) if (blamed.has(name)) results.set(name, blamed.get(name)!);
      // The rest is halved, since neighbours often crash too, and llc reads a whole batch before it compiles any.
      // It is tried again even after a warning, which llc gives only once for each rule.
      const rest = batch.slice(first + 1).filter(({ name }) => !blamed.has(name));
      return [
        ...(first > 0 ? [batch.slice(0, first)] : []),
        ...chunks(rest, Math.max(PIECES, Math.ceil(rest.length / 2))),
      ];
    }
    if (run.failure && batch.length > 1) return chunks(batch, Math.ceil(batch.length / PIECES));
    const result: FunctionResult = run.failure ? crashIn(run) : { kind: "compiled", run };
    for (const { name } of batch) results.set(name, result);
    return [];
  }

  async function runAll(batches: readonly Item[][]): Promise<void> {
    await Promise.all(batches.map(async (batch) => runAll(record(batch, await runLlc(batch)))));
  }

  await runAll(chunks(functions, size));
  return results;
}
