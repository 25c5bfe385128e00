// Runs what was selected for generated tests. They are many, so batches of them go to worker processes.
import { availableParallelism } from "node:os";
import { chunks } from "../../../support/chunks.ts";
import { limiter } from "../../../support/concurrency.ts";
import { InputError, render } from "../../../support/diagnostics.ts";
import { WorkerPool } from "../../../support/process/pool.ts";
import { SourceFile } from "../../../support/source.ts";
import { type GeneratedTest, irModuleOf, mirOf } from "../../llc/generated-tests.ts";
import { LIMITS } from "../../llc/limits.ts";

import type { TargetPlugin } from "../../load/plugin.ts";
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

/** In a worker. */
export async function answerGenerated(
  request: GeneratedRequest,
  plugins: readonly TargetPlugin[],
): Promise<GeneratedAnswer> {
  const [{ readAll, targetOf }, { optionsOf }, { compareSelected }, { placeInHooks }, { MirFile }] = await Promise.all([
    import("./files.ts"),
    import("./llc-call.ts"),
    import("./selected.ts"),
    import("../../load/hooks-module.ts"),
    import("../../mir/parse/module.ts"),
  ]);
  const reading = { ...request, plugins, options: optionsOf(request.args).options };
  try {
    const target = await targetOf(reading);
    /** One function that cannot be read must not cost the others. */
    async function compare(some: readonly SelectedTest[]): Promise<Verdict[]> {
      const tests = some.map(({ test }) => test);
      const texts = [mirOf(tests), irModuleOf(tests) + some.map(({ document }) => document).join("")];
      const files = texts.map((text) => new MirFile(new SourceFile("<tests>", text)));
      const modules = await readAll(files, target, reading.options).catch((error) =>
        error instanceof InputError ? error : Promise.reject(error),
      );
      if (!(modules instanceof InputError)) {
        const versions = tests.map(({ name }) => ({ before: modules[0].get(name)!, after: modules[1].get(name)! }));
        return compareSelected(versions, target, request);
      }
      if (some.length === 1)
        return [
          { kind: "UNKNOWN", name: tests[0].name, detail: `its selected code cannot be read: ${modules.message}` },
        ];
      return [...(await compare(some.slice(0, some.length >> 1))), ...(await compare(some.slice(some.length >> 1)))];
    }
    return { verdicts: await compare(request.tests) };
  } catch (error) {
    const range = placeInHooks(error);
    if (!range && !(error instanceof InputError)) return { bug: String((error as Error).stack) };
    const diagnostic =
      error instanceof InputError
        ? error.diagnostic
        : { severity: "error" as const, message: (error as Error).message, range };
    return {
      error: render(diagnostic)
        .replace(/^error: /, "")
        .trimEnd(),
    };
  }
}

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
