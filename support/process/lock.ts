// A lock between processes. It is a symbolic link, which is made in one step, and whose target names the holder.
import { existsSync, lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PROCESS_ID, sendSignal } from "./system.ts";

const POLL_MILLISECONDS = 25;

/** A dead holder's process id may be given out again, so every lock has a second sign of life. */
export type Lease =
  /** A folder that exists while the holder runs. */
  | { readonly folder: string; readonly seconds?: undefined }
  /** The longest that a holder is waited for. */
  | { readonly seconds: number; readonly folder?: undefined };

/** Undefined if the lock is free. Empty if something else has its name. */
function holderOf(lock: string): string | undefined {
  try {
    return readlinkSync(lock);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? undefined : "";
  }
}

function isHeld(lock: string, holder: string, { seconds = Infinity }: Lease): boolean {
  const [, id, folder] = /^(\d+) (.*)$/s.exec(holder) ?? [];
  const age = Date.now() - (lstatSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  return sendSignal(Number(id), 0) && existsSync(folder) && Math.abs(age) < seconds * 1000;
}

/** False while another process has it. */
function tryLock(lock: string, lease: Lease): boolean {
  for (;;) {
    try {
      symlinkSync(`${PROCESS_ID} ${lease.folder ?? "/"}`, lock);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const holder = holderOf(lock);
    if (holder === undefined) continue;
    // Two processes may find it stale at once, so it is removed under a second lock, after a second look.
    const removing = `${lock}~`;
    if (isHeld(lock, holder, lease) || !tryLock(removing, lease)) return false;
    try {
      if (holderOf(lock) === holder) rmSync(lock, { force: true });
    } finally {
      rmSync(removing, { force: true });
    }
  }
}

/** Runs `work` once no other process holds the lock. Where no link can be made, it runs without one. */
export async function withLock<Result>(lock: string, lease: Lease, work: () => Promise<Result>): Promise<Result> {
  try {
    while (!tryLock(lock, lease)) await sleep(POLL_MILLISECONDS);
  } catch {
    return work();
  }
  return work().finally(() => rmSync(lock, { force: true }));
}
