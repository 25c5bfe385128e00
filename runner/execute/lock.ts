// Two runs in one folder would share a test's %t. A symbolic link, which is made in one step, lets them take turns.
import { existsSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROCESS_ID, sendSignal } from "../../support/process/system.ts";

const POLL_MILLISECONDS = 25;

/** Absent if the lock is free. Empty if something else has its name. */
function holderOf(lock: string): string | undefined {
  try {
    return readlinkSync(lock);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? undefined : "";
  }
}

/** A holder is a process and its scratch folder. Both are checked, since an id may be given out again. */
function isAlive(holder: string): boolean {
  const [, id, scratch] = /^(\d+) (.*)$/s.exec(holder) ?? [];
  return sendSignal(Number(id), 0) && existsSync(scratch);
}

/** False while another run has it. */
function take(lock: string, taker: string): boolean {
  for (;;) {
    try {
      symlinkSync(taker, lock);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const holder = holderOf(lock);
    if (holder === undefined) continue;
    // By now another run may have cleared it and taken it. So clearing has a lock too, under which to look again.
    const clearing = `${lock}~`;
    if (isAlive(holder) || !take(clearing, taker)) return false;
    try {
      if (holderOf(lock) === holder) rmSync(lock, { force: true });
    } finally {
      rmSync(clearing, { force: true });
    }
  }
}

/** Resolves to the function that releases the lock. Where no link can be made, the test runs without one. */
export async function lockTemporaries(temporaryBase: string, scratch: string): Promise<() => void> {
  const lock = `${dirname(temporaryBase)}/.${basename(temporaryBase)}.lock`;
  try {
    while (!take(lock, `${PROCESS_ID} ${scratch}`)) await sleep(POLL_MILLISECONDS);
  } catch {
    return () => {};
  }
  return () => rmSync(lock, { force: true });
}
