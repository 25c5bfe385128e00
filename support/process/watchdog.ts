// Ends the process groups that we started if we end first, even by SIGKILL.
import type { Socket } from "node:net";
import { startProgram } from "./spawn.ts";

/** Its input ends when we do, however we end. The last line names the groups that were still running. */
const SCRIPT = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

const groups = new Set<number>();
let input: Socket | undefined;

/** Call before starting a program, or we may be killed while the program runs and the watchdog does not yet. */
export function startWatchdog(): void {
  if (input) return;
  // In a group of its own, to outlast a signal that is sent to ours.
  const shell = startProgram("/bin/sh", ["-c", SCRIPT], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  shell.exited.catch(() => {});
  shell.unref();
  input = (shell.stdin as Socket | null)?.unref().on("error", () => {});
}

function tellWatchdog(): void {
  input?.write(`${[...groups].join(" ")}\n`);
}

/** Holds until `ending` settles. */
export function endWithUs(group: number, ending: Promise<unknown>): void {
  const forget = (): void => (groups.delete(group), tellWatchdog());
  groups.add(group);
  tellWatchdog();
  ending.then(forget, forget);
}
