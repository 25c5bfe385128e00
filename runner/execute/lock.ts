// Two runs in one folder would share a test's %t. A symbolic link, which is made in one step, lets them take turns.
import { existsSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROCESS_ID, sendSignal } from "../system.ts";

const POLL_MILLISECONDS = 25;

/** The holder is a process and its scratch folder. Both are checked, since an id may be given out again. */
function isHeld(lock: string): boolean {
  try {
    const [, id, scratch] = /^(\d+) (.*)$/s.exec(readlinkSync(lock)) ?? [];
    if (sendSignal(Number(id), 0) && existsSync(scratch)) return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
  }
  rmSync(lock, { force: true });
  return false;
}

/** Resolves to the function that releases the lock. Where no link can be made, the test runs without one. */
export async function lockTemporaries(temporaryBase: string, scratch: string): Promise<() => void> {
  const lock = `${dirname(temporaryBase)}/.${basename(temporaryBase)}.lock`;
  for (;;) {
    try {
      symlinkSync(`${PROCESS_ID} ${scratch}`, lock);
      return () => rmSync(lock, { force: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") return () => {};
    }
    if (isHeld(lock)) await sleep(POLL_MILLISECONDS);
  }
}
