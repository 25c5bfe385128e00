import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError } from "../../support/diagnostics.ts";
import { packagePath } from "../../support/package.ts";
import { defineCheck, SEED_OPTIONS } from "../check.ts";
import { SUBJECTS } from "../fuzz/subjects.ts";
import type { Outcome, Plan } from "../fuzz/worker.ts";
import { existing } from "../inputs.ts";

/** Processor time, so that a busy machine makes no false hang. */
const HANG_SECONDS = 10;
const HEAP_MEGABYTES = 1024;
const NAMES = Object.keys(SUBJECTS);

const USAGE = `[DIR...]
  A fault is any exception but an error in the input, ${HANG_SECONDS} s or ${HEAP_MEGABYTES} MB on one input, or printed text
  that does not read back. The small functions of the MIR tests under each DIR join the seeds.`;

/** Gives what stopped the worker, if anything did. The next worker starts by reporting that input. */
async function runWorker(plan: Plan, onOutcome: (outcome: Outcome) => void): Promise<Plan["stopped"]> {
  const { current } = plan;
  current[0] = -1;
  const worker = new Worker(packagePath("build/fuzz-worker.js"), {
    workerData: plan,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, maxYoungGenerationSizeMb: 128 },
  }).on("message", onOutcome);
  let reason: string | undefined;
  let last = { index: -1, usage: process.cpuUsage() };
  const watchdog = setInterval(() => {
    if (current[0] < 0 || current[0] !== last.index) last = { index: current[0], usage: process.cpuUsage() };
    else if (process.cpuUsage(last.usage).user > HANG_SECONDS * 1e6) {
      reason = `no end after ${HANG_SECONDS} s`;
      void worker.terminate();
    }
  }, 250).unref();
  await once(worker, "exit").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    reason = `more than ${HEAP_MEGABYTES} MB of heap`;
  });
  clearInterval(watchdog);
  return reason === undefined ? undefined : { index: current[0], reason };
}

export const fuzz = defineCheck({
  summary: "Mutated inputs crash or hang none of the parsers and passes",
  usage: USAGE,
  options: { ...SEED_OPTIONS, only: { kind: "list", commas: true, valueName: "A,B", help: `Of ${NAMES.join(", ")}` } },
  async run(report, { seed = 1, count = 10_000, only }, folders) {
    if (only.some((name) => !NAMES.includes(name))) throw new InputError(`the subjects are ${NAMES.join(", ")}`);
    const subjects = only.length > 0 ? only : NAMES;
    const corpus = folders.map((folder) => existing(folder, "the folder of seeds"));
    const plan = { seed, count, subjects, corpus, current: new Int32Array(new SharedArrayBuffer(4)) };
    const outcomes: Outcome[] = [];
    let stopped: Plan["stopped"];
    do stopped = await runWorker({ ...plan, stopped }, (outcome) => outcomes.push(outcome));
    while (stopped);
    for (const subject of subjects) {
      const own = outcomes.filter((outcome) => outcome.subject === subject);
      report.add(subject, own, `${own.filter(({ accepted }) => accepted).length} are accepted.`);
    }
  },
});
