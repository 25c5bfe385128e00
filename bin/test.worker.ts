// A process that runs the tests which runner/execute/batch.ts sends it.

import { mkdtempSync } from "node:fs";
import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import type { Batch, WorkerMessage } from "../runner/execute/protocol.ts";
import { runTest } from "../runner/execute/run-test.ts";
import type { Config, Result } from "../runner/model.ts";
import { Processes } from "../runner/shell/processes.ts";
import { now, sendToPool } from "../support/process/system.ts";
import { TOOLS } from "./tools.ts";

/** Once a batch has taken this long, its other tests are better given to whichever worker is free. */
const BATCH_MILLISECONDS = 400;

/** A message costs as much as a quick test, so results wait for the batch's end, or for something else to send. */
let held: Result[] = [];

function sendResults(isLast: boolean): void {
  sendToPool<WorkerMessage>({ kind: "results", results: held, isLast });
  held = [];
}

function send(message: WorkerMessage): void {
  if (held.length > 0) sendResults(false);
  sendToPool(message);
}

/** By id. The first copy is kept, since what is worked out from a config is cached by its identity. */
const knownConfigs: Record<number, Config> = {};
let processes: Processes | undefined;

function setDeadline(milliseconds: number, activity: string): void {
  send({ kind: "deadline", milliseconds, activity });
}

async function runBatch({ scratch, settings, configs, jobs }: Batch): Promise<void> {
  processes ??= new Processes(mkdtempSync(`${scratch}/worker-`), (id) => send({ kind: "process", id }));
  const services = { settings, processes, tools: TOOLS, targets: BUILT_IN_TARGETS, setDeadline };
  const start = now();
  for (const job of jobs) {
    const result = await runTest(job, (knownConfigs[job.configId] ??= configs[job.configId]), services);
    held.push(result);
    // A failure may stop the run, and a long message would be stuck half sent if the next test never yielded.
    const isUrgent = result.verdict.isFailure || result.output !== "" || result.attachments !== undefined;
    if (isUrgent || now() - start > BATCH_MILLISECONDS) break;
  }
  sendResults(true);
}

process.on("message", (batch: Batch) => void runBatch(batch));
process.on("disconnect", () => {
  processes?.killAll();
  process.exit();
});
