// Runs what was selected for generated tests. They are many, so batches of them go to worker processes.
import { availableParallelism } from "node:os";
import { chunks } from "../../../support/chunks.ts";
import { limiter } from "../../../support/concurrency.ts";
import { InputError } from "../../../support/diagnostics.ts";
import { WorkerPool } from "../../../support/process/pool.ts";

import type { GeneratedTest } from "../../llc/generated-tests.ts";
import { LIMITS } from "../../llc/limits.ts";

import type { Effort } from "../../semantics/search.ts";
import type { Verdict } from "../../semantics/verdict.ts";
import type { SelectedRequest } from "./selected.ts";

export const GENERATED_EFFORT: Effort = { inputs: 256, seed: 1 };

export interface SelectedTest {
  readonly test: GeneratedTest;
  /** The selected function, as MIR. */
  readonly document: string;
}

export interface GeneratedRequest extends Omit<SelectedRequest, "signal"> {
  /** llc's, which name the target. */
  readonly args: readonly string[];
  /** No two have one name. */
  readonly tests: readonly SelectedTest[];
}

type TestList = Pick<GeneratedRequest, "tests" | "effort">;

export type GeneratedAnswer =
  { readonly verdicts: readonly Verdict[] } | { readonly error: string } | { readonly bug: string };

/** Gives the verdicts of each list of tests, in order. */
export async function compareGenerated(
  lists: readonly TestList[],
  request: Omit<GeneratedRequest, keyof TestList>,
  interrupt: AbortSignal,
): Promise<Verdict[][]> {
  const [pool, failed] = [new WorkerPool<GeneratedAnswer>("dist/equiv.worker.cjs", request), new AbortController()];
  const [inTurn, signal] = [limiter(availableParallelism()), AbortSignal.any([interrupt, failed.signal])];
  async function run(batch: TestList): Promise<readonly Verdict[]> {
    signal.throwIfAborted();
    let answer!: GeneratedAnswer;
    const onMessage = (message: GeneratedAnswer): boolean => ((answer = message), true);
    const death = await pool.run({ request: { ...request, ...batch }, onMessage, signal, endsWithUs: true });
    signal.throwIfAborted();
    if (death) throw new Error(`the worker that runs selected code ${death.message}\n${death.stderr}`);
    if ("bug" in answer) throw new Error(answer.bug);
    if ("error" in answer) throw new InputError(answer.error);
    return answer.verdicts;
  }
  const running = lists.map(({ tests, effort }) =>
    chunks(tests, LIMITS.testsInBatch).map((some) => inTurn(() => run({ tests: some, effort }))),
  );
  try {
    return await Promise.all(running.map(async (batches) => (await Promise.all(batches)).flat()));
  } finally {
    failed.abort();
    await Promise.allSettled(running.flat());
    await pool.close();
  }
}
