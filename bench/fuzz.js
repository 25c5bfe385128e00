// Feeds mutated inputs to our parsers and passes, and reports stack traces, hangs and broken round trips.
// usage: node scripts/build.js --tests && node bench/fuzz.js [--seed N] [--count N] [--only SUBJECT,…] [CORPUS_FOLDER…]
import { once } from "node:events";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";

/** Processor time, so that a busy machine makes no false hang. */
const HANG_SECONDS = 10;
const HEAP_MEGABYTES = 1024;

const { values, positionals: corpus } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "10000" },
    only: { type: "string" },
  },
  allowPositionals: true,
});
const plan = { seed: Number(values.seed), count: Number(values.count), only: values.only?.split(","), corpus };

/** The number of the input being tried, or -1. */
const current = new Int32Array(new SharedArrayBuffer(4));
const rows = {};
const kindsSeen = new Set();

function record({ tally, fault }) {
  for (const [subject, counts] of Object.entries(tally ?? {})) {
    const row = (rows[subject] ??= { inputs: 0, accepted: 0, faults: 0, milliseconds: 0 });
    for (const [name, count] of Object.entries(counts)) row[name] += Math.round(count);
  }
  if (!fault || kindsSeen.has(fault.kind)) return;
  kindsSeen.add(fault.kind);
  console.log(`=== ${fault.subject}, input ${fault.index}: ${fault.detail}\n--- ${fault.setting}\n${fault.text}\n`);
}

/** Gives what stopped the worker, if anything did. The next worker starts by reporting that input. */
async function runWorker(stopped) {
  current[0] = -1;
  const worker = new Worker(new URL("../build/fuzz-worker.js", import.meta.url), {
    workerData: { ...plan, current, stopped },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, maxYoungGenerationSizeMb: 128 },
  }).on("message", record);
  let reason;
  let last = { index: -1 };
  const watchdog = setInterval(() => {
    if (current[0] < 0 || current[0] !== last.index) last = { index: current[0], usage: process.cpuUsage() };
    else if (process.cpuUsage(last.usage).user > HANG_SECONDS * 1e6) {
      reason = `no end after ${HANG_SECONDS} s`;
      clearInterval(watchdog);
      void worker.terminate();
    }
  }, 250);
  await once(worker, "exit").catch((error) => {
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    reason = `more than ${HEAP_MEGABYTES} MB of heap`;
  });
  clearInterval(watchdog);
  return reason && { index: current[0], reason };
}

const total = (column) => Object.values(rows).reduce((sum, row) => sum + row[column], 0);
setInterval(() => console.error(`${total("inputs")} of ${plan.count}`), 60_000).unref();

let stopped;
do stopped = await runWorker(stopped);
while (stopped);

console.table(rows);
console.log(`${total("inputs")} inputs, ${total("faults")} faults`);
process.exitCode = total("faults") > 0 ? 1 : 0;
