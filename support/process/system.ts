// What code that starts and ends processes needs of `process`, beyond what a ToolContext gives.
// oxlint-disable no-restricted-globals
import type { Environment } from "../tool.ts";

export const NODE: string = process.execPath;
export const PROCESS_ID: number = process.pid;

/** For the API, whose caller passes no context. */
export function ambientContext(): { cwd: string; env: Environment } {
  return { cwd: process.cwd(), env: process.env };
}

/** Marks a worker's messages as ours: `node --watch` and preloaded modules send others on the same channel. */
export interface Envelope<Message> {
  readonly mirlit: Message;
}

export function sendToPool<Message>(message: Message): void {
  process.send?.({ mirlit: message } satisfies Envelope<Message>);
}

/** Says whether the process exists. A negative id names a process group, and signal 0 only asks. */
export function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

/** Returns a function that puts the old mask back. */
export function setUmask(mask: number | undefined): () => void {
  if (mask === undefined) return () => {};
  const old = process.umask(mask);
  return () => void process.umask(old);
}

/** In milliseconds from some fixed moment. The global `performance` takes milliseconds to load. */
export function now(): number {
  return process.uptime() * 1000;
}

/** Timers overflow beyond this. */
const LONGEST_MILLISECONDS = 2 ** 30;

export function timerMilliseconds(seconds: number): number {
  return Math.min(seconds * 1000, LONGEST_MILLISECONDS);
}
