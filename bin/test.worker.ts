// A process that runs the tests which runner/execute/worker.ts sends it.

import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import type { WorkerServices } from "../runner/execute/attempt.ts";
import type { Batch, LikelyTool, WorkerMessage, Workplace } from "../runner/execute/protocol.ts";
import { runTest } from "../runner/execute/run-test.ts";
import type { Config, Result } from "../runner/model.ts";
import { Processes } from "../runner/shell/processes.ts";
import { now } from "../support/process/system.ts";
import { TOOLS } from "./tools.ts";

/** Once a batch has taken this long, its other tests are better given to whichever worker is free. */
const BATCH_MILLISECONDS = 400;

/** A message costs as much as a quick test, so results wait for the batch's end, or for something else to send. */
let held: Result[] = [];

function sendResults(isLast: boolean): void {
  process.send?.({ kind: "results", results: held, isLast } satisfies WorkerMessage);
  held = [];
}

function send(message: WorkerMessage): void {
  if (held.length > 0) sendResults(false);
  process.send?.(message);
}

const configs: Config[] = [];
let services: WorkerServices | undefined;

function setDeadline(milliseconds: number, activity: string): void {
  send({ kind: "deadline", milliseconds, activity });
}

function settleIn({ scratch, python }: Workplace): Processes {
  const made = new Processes(scratch, python, (id) => send({ kind: "process", id }));
  // By exiting, it lets bin/loader.ts store the compiled code.
  process.once("SIGTERM", () => void made.close().then(() => process.exit()));
  return made;
}

async function runBatch({ setup, newConfigs, jobs }: Batch): Promise<void> {
  if (setup)
    services = {
      settings: setup.settings,
      processes: services?.processes ?? settleIn(setup.workplace),
      tools: TOOLS,
      targets: BUILT_IN_TARGETS,
      setDeadline,
    };
  configs.push(...newConfigs);
  const start = now();
  for (const job of jobs) {
    const result = await runTest(job, configs[job.config], services as WorkerServices);
    held.push(result);
    // A failure may stop the run, and a long message would be stuck half sent if the next test never yielded.
    const isUrgent = result.verdict.isFailure || result.output !== "" || result.attachments !== undefined;
    if (isUrgent || now() - start > BATCH_MILLISECONDS) break;
  }
  sendResults(true);
}

process.on("message", (batch: Batch) => void runBatch(batch));
process.on("disconnect", () => {
  services?.processes.killAll();
  process.exit();
});

const PRELOADS: Readonly<Record<LikelyTool, () => Promise<unknown>>> = {
  FileCheck: () => import("../runner/filecheck/tool.ts"),
  llc: () => Promise.all([import("../passes/tools/llc/tool.ts"), import("../passes/legalizer/pass.ts")]),
};
for (const tool of process.argv.slice(2)) void PRELOADS[tool as LikelyTool]();
