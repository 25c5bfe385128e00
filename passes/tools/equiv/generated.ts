// Compares generated functions with what llc made of them. They are many, so batches of them go to worker processes.
import { availableParallelism } from "node:os";
import { chunks } from "../../../support/chunks.ts";
import { limiter } from "../../../support/concurrency.ts";
import { InputError } from "../../../support/diagnostics.ts";
import { WorkerPool } from "../../../support/process/pool.ts";
import { type FunctionText, type GeneratedTest, textOf } from "../../llc/generated-tests.ts";
import { LIMITS } from "../../llc/limits.ts";
import type { Effort } from "../../semantics/search.ts";
import type { Verdict } from "../../semantics/verdict.ts";
import type { FileRequest } from "./files.ts";

export const GENERATED_EFFORT: Effort = { inputs: 256, seed: 1 };

export interface FunctionPair extends FunctionText {
  /** The later version of `document`. */
  readonly after: string;
}

export interface GeneratedRequest extends Pick<FileRequest, "cwd" | "env" | "effort" | "tools" | "skipsVerifier"> {
  /** llc's, which name the target. */
  readonly args: readonly string[];
  /** No two have one name. */
  readonly pairs: readonly FunctionPair[];
}

export interface PairVerdict extends Verdict {
  /** One version is not valid MIR, or nothing can run it. */
  readonly error?: string;
}

export type GeneratedAnswer =
  { readonly verdicts: readonly PairVerdict[] } | { readonly error: string } | { readonly bug: string };

type Batch = Pick<GeneratedRequest, "pairs" | "effort">;
export type ComparerSettings = Omit<GeneratedRequest, keyof Batch>;

/** Gives the verdicts in order. */
export type Comparer = (batch: Batch) => Promise<readonly PairVerdict[]>;

/** The workers last as long as `work`. */
export async function withComparer<Result>(
  settings: ComparerSettings,
  interrupt: AbortSignal,
  work: (compare: Comparer) => Promise<Result>,
): Promise<Result> {
  const [pool, ended] = [new WorkerPool<GeneratedAnswer>("dist/equiv.worker.cjs", settings), new AbortController()];
  const [inTurn, signal] = [limiter(availableParallelism()), AbortSignal.any([interrupt, ended.signal])];
  async function run(batch: Batch): Promise<readonly PairVerdict[]> {
    signal.throwIfAborted();
    let answer!: GeneratedAnswer;
    const onMessage = (message: GeneratedAnswer): boolean => ((answer = message), true);
    const death = await pool.run({ request: { ...settings, ...batch }, onMessage, signal, endsWithUs: true });
    signal.throwIfAborted();
    if (death) throw new Error(`the worker that compares functions ${death.message}\n${death.stderr}`);
    if ("bug" in answer) throw new Error(answer.bug);
    if ("error" in answer) throw new InputError(answer.error);
    return answer.verdicts;
  }
  const running = new Set<Promise<unknown>>();
  try {
    return await work((batch) => {
      const answer = inTurn(() => run(batch));
      running.add(answer);
      return answer.finally(() => running.delete(answer));
    });
  } finally {
    ended.abort();
    await Promise.allSettled(running);
    await pool.close();
  }
}

interface SelectedTests {
  /** Each with its selected function, as MIR. */
  readonly tests: readonly { readonly test: GeneratedTest; readonly document: string }[];
  readonly effort: Effort;
}

/** Runs what was selected for testgen's tests. Gives the verdicts of each list, in order. */
export function compareGenerated(
  lists: readonly SelectedTests[],
  settings: ComparerSettings,
  interrupt: AbortSignal,
): Promise<Verdict[][]> {
  return withComparer({ ...settings, skipsVerifier: true }, interrupt, (compare) => {
    async function run({ tests, effort }: SelectedTests): Promise<readonly Verdict[]> {
      const pairs = tests.map(({ test, document }) => ({ ...textOf(test), after: document }));
      const verdicts = await compare({ pairs, effort });
      for (const { error } of verdicts) if (error) throw new InputError(error);
      return verdicts;
    }
    const batchesOf = ({ tests, effort }: SelectedTests) =>
      chunks(tests, LIMITS.testsInBatch).map((some) => run({ tests: some, effort }));
    return Promise.all(lists.map(async (list) => (await Promise.all(batchesOf(list))).flat()));
  });
}
