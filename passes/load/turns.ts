// Lets one of many runs do an import while the others wait for it. Going wrong here only means importing twice.
import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { makeFolder } from "../../support/files.ts";
import { MAX_SILENCE_MS } from "./limits.ts";

const POLL_MS = 50;

// An import blocks its thread, so another keeps the file fresh. It ends with the process, however that ends.
const HEARTBEAT = `
  const { workerData: path } = require("node:worker_threads");
  setInterval(() => require("node:fs").utimesSync(path, new Date(), new Date()), ${MAX_SILENCE_MS / 8});`;

/** False while another run holds the lock. Where there can be no lock, everyone goes ahead. */
function take(lock: string): boolean {
  try {
    const held = lstatSync(lock, { throwIfNoEntry: false });
    if (held && Math.abs(Date.now() - held.mtimeMs) < MAX_SILENCE_MS) return false;
    makeFolder(dirname(lock));
    writeFileSync(lock, "", { flag: held ? "w" : "wx" });
    return true;
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    return code !== "EEXIST" || path !== lock;
  }
}

/** Runs `work` once no other run is working under the file `lock`. */
export async function inTurn<T>(lock: string, work: () => Promise<T>): Promise<T> {
  while (!take(lock)) await setTimeout(POLL_MS);
  const heartbeat = new Worker(HEARTBEAT, { eval: true, execArgv: [], workerData: lock }).on("error", () => {});
  try {
    return await work();
  } finally {
    void heartbeat.terminate();
    try {
      rmSync(lock);
    } catch {
      // It could not be made, or another run has taken it over and finished.
    }
  }
}
