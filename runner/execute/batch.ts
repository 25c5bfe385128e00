// Runs one batch of tests on a worker, and finds the test at fault if the worker dies or hangs.
import type { WorkerPool } from "../../support/process/pool.ts";
import { killTrees } from "../../support/process/process-tree.ts";
import { type Config, type Result, type Test, VERDICTS } from "../model.ts";
import type { Batch, WorkerMessage } from "./protocol.ts";

/** After a test's timeout, the worker has this long to end the test itself and say what it printed. */
const GRACE_MILLISECONDS = 1000;

export interface BatchContext extends Pick<Batch, "scratch" | "settings"> {
  readonly pool: WorkerPool<WorkerMessage>;
  readonly configIds: ReadonlyMap<Config, number>;
  readonly signal: AbortSignal;
  readonly expectsFailure?: (test: Test) => boolean | undefined;
  readonly onResult: (test: Test, result: Result) => void;
}

function requestFor(tests: readonly Test[], { scratch, settings, configIds, expectsFailure }: BatchContext): Batch {
  const configs: Record<number, Config> = {};
  const jobs = tests.map((test) => {
    const configId = configIds.get(test.config) as number;
    configs[configId] = test.config;
    const { name, sourcePath, execPath } = test;
    return { name, sourcePath, execPath, configId, expectsFailure: expectsFailure?.(test) };
  });
  return { scratch, settings, configs, jobs };
}

function timedOut({ config }: Test, activity: string): Result {
  const output = `Exit Code: -9\nTimeout: Reached timeout of ${config.timeout} seconds\n\nCommand Output (stdout):\n--\n${activity}\n--\n`;
  return { verdict: VERDICTS.TIMEOUT, output };
}

/** Resolves to the tests that have yet to run. */
export async function runBatch(tests: readonly Test[], cx: BatchContext): Promise<Test[]> {
  const rest = [...tests];
  const killer = new AbortController();
  const kill = (): void => killer.abort();
  let current: { start: number; programs: number[]; stuckIn?: string } = { start: Date.now(), programs: [] };
  let deadline: NodeJS.Timeout | undefined;

  function onMessage(message: WorkerMessage): boolean {
    if (message.kind === "process") {
      current.programs.push(message.id);
      return false;
    }
    clearTimeout(deadline);
    if (message.kind === "deadline") {
      const expire = (): void => ((current.stuckIn = message.activity), kill());
      if (message.milliseconds > 0) deadline = setTimeout(expire, message.milliseconds + GRACE_MILLISECONDS);
      return false;
    }
    current = { start: Date.now(), programs: [] };
    for (const result of message.results) cx.onResult(rest.shift() as Test, result);
    return message.isLast;
  }

  cx.signal.addEventListener("abort", kill);
  const death = await cx.pool.run({ request: requestFor(tests, cx), onMessage, signal: killer.signal });
  cx.signal.removeEventListener("abort", kill);
  clearTimeout(deadline);
  killTrees(current.programs);
  if (!death || cx.signal.aborted) return rest;

  const { start, stuckIn } = current;
  if (stuckIn === undefined && rest.length > 1) {
    // A worker holds results back, so any of these may have killed it.
    for (const test of rest) if (!cx.signal.aborted) await runBatch([test], cx);
    return [];
  }
  const output = `The worker ${death.message} while it ran this test.\n${death.stderr}`;
  const result = stuckIn === undefined ? { verdict: VERDICTS.FAIL, output } : timedOut(rest[0], stuckIn);
  cx.onResult(rest[0], { ...result, start: start / 1000, elapsed: (Date.now() - start) / 1000, worker: death.pid });
  return rest.slice(1);
}
