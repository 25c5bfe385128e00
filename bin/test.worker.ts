// A process that runs the tests which runner/execute/worker.ts sends it. Its argument is a scratch folder.
import type { Batch, WorkerMessage } from "../runner/execute/protocol.ts";
import { runTest } from "../runner/execute/run-test.ts";
import type { Config } from "../runner/model.ts";
import { Processes } from "../runner/shell/processes.ts";

/** Once a batch has taken this long, its other tests are better given to whichever worker is free. */
const BATCH_MILLISECONDS = 30;

function send(message: WorkerMessage, onSent: () => void = () => {}): void {
  process.send?.(message, onSent);
}

const configs: Config[] = [];
const processes = new Processes(process.argv[2], (id) => send({ kind: "process", id }));

function setDeadline(milliseconds: number, activity: string): void {
  send({ kind: "deadline", milliseconds, activity });
}

async function runBatch({ settings, newConfigs, jobs }: Batch): Promise<void> {
  configs.push(...newConfigs);
  const start = performance.now();
  for (const job of jobs) {
    const result = await runTest(job, configs[job.config], { settings, processes, setDeadline });
    const isLast = job === jobs.at(-1) || performance.now() - start > BATCH_MILLISECONDS;
    // The next test may never yield, so this result has to be on its way first.
    await new Promise<void>((resolve) => send({ kind: "result", result, isLast }, resolve));
    if (isLast) return;
  }
}

process.on("message", (batch: Batch) => void runBatch(batch));
process.on("disconnect", () => {
  processes.killAll();
  process.exit();
});
