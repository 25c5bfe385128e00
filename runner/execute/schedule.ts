// Runs a list of tests, several at a time, until they are done or something stops the run.
import { setMaxListeners } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { orInputError, pathFrom } from "../../support/files.ts";
import { WorkerPool } from "../../support/process/pool.ts";
import { now, timerMilliseconds } from "../../support/process/system.ts";
import type { Discovery } from "../discovery.ts";
import { type Outcome, type Result, type Test, VERDICTS } from "../model.ts";
import type { ExecutionSettings, RunnerContext } from "../settings.ts";
import { type BatchContext, runBatch } from "./batch.ts";
import { TestQueue } from "./queue.ts";

export interface RunPlan extends Pick<BatchContext, "expectsFailure"> {
  readonly settings?: ExecutionSettings;
  readonly workers?: number;
  readonly maxFailures?: number;
  /** For the whole run, in seconds. */
  readonly maxTime?: number;
  readonly signal?: AbortSignal;
  readonly onResult?: (outcome: Outcome) => void;
}

export interface Run {
  /** In the order of the tests. Those that a stop kept from finishing are SKIPPED. */
  readonly outcomes: readonly Outcome[];
  readonly stoppedBy?: "signal" | "maxFailures" | "maxTime";
}

/** A message costs as much as a quick test, so batches double up to this size while they keep ending in time. */
const LARGEST_BATCH = 128;
const QUICK_MILLISECONDS = 250;

function makeScratch({ cwd, env }: RunnerContext): string {
  const parent = pathFrom(cwd, env.TMPDIR || tmpdir());
  return orInputError(`cannot create a temporary folder in '${parent}'`, () => mkdtempSync(join(parent, "mirlit-")));
}

/** As under lit, what tests leave in the temporary folder goes with the run. */
function withOwnTmp(settings: ExecutionSettings, scratch: string, { env }: RunnerContext): ExecutionSettings {
  if (env.LIT_PRESERVES_TMP !== undefined) return settings;
  const tmp = join(scratch, "tmp");
  orInputError(`cannot create '${tmp}'`, () => mkdirSync(tmp));
  return { ...settings, environment: { TMP: tmp, TMPDIR: tmp, TEMP: tmp, TEMPDIR: tmp, ...settings.environment } };
}

/** Keeps one worker busy. It may end while a full group has tests waiting: the loops that run that group take them. */
async function workerLoop(queue: TestQueue, workers: number, { python }: Discovery, cx: BatchContext): Promise<void> {
  for (let size = 1, batch; !cx.signal.aborted && (batch = queue.take(size)).length > 0; ) {
    const start = now();
    let rest: Test[] = [];
    if (python && batch[0].pythonHandle !== undefined) cx.onResult(batch[0], await python.execute(batch[0], cx));
    else rest = await runBatch(batch, cx);
    queue.finish(batch, rest);
    const finished = batch.length - rest.length;
    const fairShare = Math.ceil(queue.length / workers / 2);
    const isQuick = now() - start < QUICK_MILLISECONDS;
    size = Math.max(1, isQuick ? Math.min(2 * finished, fairShare, LARGEST_BATCH) : finished >> 1);
  }
}

export async function execute(
  tests: readonly Test[],
  discovery: Discovery,
  cx: RunnerContext,
  plan: RunPlan,
): Promise<Run> {
  const { settings = {}, maxFailures, maxTime, expectsFailure } = plan;
  // It aborts with the reason for `stoppedBy`, or with an error.
  const stopper = new AbortController();
  const { signal } = stopper;
  const results = new Map<Test, Result>();
  let failures = 0;

  function onResult(test: Test, result: Result): void {
    if (signal.aborted) return;
    results.set(test, result);
    try {
      plan.onResult?.({ test, result });
    } catch (error) {
      // It is the caller's own code, and here it would be uncaught.
      stopper.abort({ error });
    }
    if (result.verdict.isFailure && ++failures === maxFailures) stopper.abort("maxFailures");
  }

  function onError(error: NodeJS.ErrnoException): void {
    stopper.abort({ error: error.syscall ? new InputError(error.message) : error });
  }

  const scratch = makeScratch(cx);
  const context: BatchContext = {
    scratch,
    settings: withOwnTmp(settings, scratch, cx),
    pool: new WorkerPool("dist/test.worker.cjs", cx),
    configIds: new Map(tests.map(({ config }, index) => [config, index])),
    signal,
    expectsFailure,
    onResult,
  };
  const onAbort = (): void => stopper.abort("signal");
  const timer = maxTime ? setTimeout(() => stopper.abort("maxTime"), timerMilliseconds(maxTime)) : undefined;
  plan.signal?.addEventListener("abort", onAbort);
  if (plan.signal?.aborted) onAbort();

  const queue = new TestQueue(tests, discovery.parallelismGroups);
  const workers = Math.min(plan.workers ?? availableParallelism(), tests.length);
  setMaxListeners(workers, signal);
  await Promise.all(
    Array.from({ length: workers }, () => workerLoop(queue, workers, discovery, context).catch(onError)),
  );

  clearTimeout(timer);
  plan.signal?.removeEventListener("abort", onAbort);
  await context.pool.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 2 });
  const reason = signal.reason as Run["stoppedBy"] | { error: unknown };
  if (typeof reason === "object") throw reason.error;
  const skipped: Result = { verdict: VERDICTS.SKIPPED, output: "" };
  return { outcomes: tests.map((test) => ({ test, result: results.get(test) ?? skipped })), stoppedBy: reason };
}
