// Runs a list of tests on workers, which start as they are needed.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom, systemReason } from "../../support/files.ts";
import { now } from "../../support/process/system.ts";
import type { Discovery } from "../discovery.ts";
import { type Outcome, type Result, type Test, VERDICTS } from "../model.ts";
import type { ExecutionSettings, RunnerContext } from "../settings.ts";
import type { Workplace } from "./protocol.ts";
import { TestQueue } from "./queue.ts";
import { Worker } from "./worker.ts";

export interface RunPlan extends ExecutionSettings {
  readonly workers?: number;
  /** Started ahead of the run, which takes from here before it starts any. */
  readonly spareWorkers?: Worker[];
  /** The order of these tests matters little, so they may be regrouped. */
  readonly isQuick?: (test: Test) => boolean;
  readonly maxFailures?: number;
  /** For the whole run, in seconds. */
  readonly maxTime?: number;
  readonly signal?: AbortSignal;
  readonly expectsFailure?: (test: Test) => boolean | undefined;
  readonly onResult?: (outcome: Outcome) => void;
}

export interface Run {
  /** In the order of the tests. Those that a stop kept from finishing are SKIPPED. */
  readonly outcomes: readonly Outcome[];
  readonly stoppedBy?: "signal" | "maxFailures" | "maxTime";
}

/** Quick tests go out in batches, which double up to this size while they keep ending in time. */
const LARGEST_BATCH = 128;
const QUICK_MILLISECONDS = 250;

function makeScratch({ cwd, env }: RunnerContext): string {
  const parent = pathFrom(cwd, env.TMPDIR || tmpdir());
  try {
    const scratch = mkdtempSync(join(parent, "mirlit-"));
    mkdirSync(join(scratch, "tmp"));
    return scratch;
  } catch (error) {
    throw new InputError(`cannot create a temporary folder in '${parent}': ${systemReason(error)}`);
  }
}

export async function execute(
  tests: readonly Test[],
  discovery: Discovery,
  cx: RunnerContext,
  plan: RunPlan,
): Promise<Run> {
  const {
    workers: mostWorkers = availableParallelism(),
    isQuick = () => false,
    spareWorkers = [],
    maxFailures,
    maxTime,
    signal,
    onResult: report,
    expectsFailure = () => undefined,
    ...given
  } = plan;
  const scratch = makeScratch(cx);
  const temporary = cx.env.LIT_PRESERVES_TMP === undefined ? ["TMP", "TMPDIR", "TEMP", "TEMPDIR"] : [];
  const environment = {
    ...Object.fromEntries(temporary.map((name) => [name, join(scratch, "tmp")])),
    ...given.environment,
  };
  const settings = { ...given, environment };
  const laneCount = Math.min(mostWorkers, tests.length);
  const queue = new TestQueue(tests, discovery.parallelismGroups, laneCount, isQuick);
  const results = new Map<Test, Result>();
  const workers: Worker[] = [];
  const reportErrors: unknown[] = [];
  let failures = 0;
  let stoppedBy: Run["stoppedBy"];

  function stop(reason: Run["stoppedBy"]): void {
    stoppedBy ??= reason;
    for (const worker of workers) void worker.stop();
    discovery.python?.killTests();
  }

  function onResult(test: Test, result: Result): void {
    if (stoppedBy) return;
    results.set(test, result);
    try {
      report?.({ test, result });
    } catch (error) {
      // It is the caller's own code, and here it would be uncaught.
      reportErrors.push(error);
      stop("signal");
    }
    if (result.verdict.isFailure && ++failures === maxFailures) stop("maxFailures");
  }

  // A lane that finds only held-back tests may end: the lanes that hold their groups will come for them.
  async function runLane(lane: number): Promise<void> {
    let worker: Worker | undefined;
    let workplace!: Workplace;
    // How many tests a dead worker handed back. They go one at a time, so that the right one is blamed.
    let suspects = 0;
    for (let size = 1, batch; !stoppedBy && (batch = queue.take(lane, suspects > 0 ? 1 : size)).length > 0; ) {
      const [first] = batch;
      const start = now();
      let finished = 1;
      if (discovery.python && first.pythonHandle !== undefined) {
        const options = { scratch, environment, timeout: first.config.timeout, expectsFailure: expectsFailure(first) };
        onResult(first, await discovery.python.execute(first.pythonHandle, options));
      } else {
        // A spare may have died while it waited. A new one counts as alive until it has been given tests.
        while (!worker?.isAlive) {
          workplace = { scratch: mkdtempSync(`${scratch}/worker-`), python: discovery.pythonProgram };
          workers.push((worker = spareWorkers.pop() ?? new Worker(cx)));
        }
        finished = await worker.run({ workplace, tests: batch, settings, expectsFailure, onResult });
      }
      queue.settle(lane, batch, finished);
      suspects = worker?.isAlive === false ? batch.length - finished : Math.max(0, suspects - 1);
      const share = Math.ceil(queue.length / laneCount / 2);
      size = Math.max(
        1,
        now() - start < QUICK_MILLISECONDS ? Math.min(2 * finished, share, LARGEST_BATCH) : finished >> 1,
      );
    }
  }

  const onAbort = (): void => stop("signal");
  const timer = maxTime ? setTimeout(stop, maxTime * 1000, "maxTime") : undefined;
  signal?.addEventListener("abort", onAbort);
  if (signal?.aborted) onAbort();
  try {
    await Promise.all(Array.from({ length: laneCount }, (_, lane) => runLane(lane)));
  } catch (error) {
    stop("signal");
    throw (error as NodeJS.ErrnoException).syscall ? new InputError((error as Error).message) : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
    await Promise.all(workers.map((worker) => worker.stop()));
    rmSync(scratch, { recursive: true, force: true, maxRetries: 2 });
  }
  if (reportErrors.length > 0) throw reportErrors[0];
  const skipped: Result = { verdict: VERDICTS.SKIPPED, output: "" };
  return { outcomes: tests.map((test) => ({ test, result: results.get(test) ?? skipped })), stoppedBy };
}
