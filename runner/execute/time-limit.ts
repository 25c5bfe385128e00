import { now, timerMilliseconds } from "../../support/process/system.ts";
import type { RunLine } from "../script/substitute.ts";
import type { WorkerServices } from "./attempt.ts";

/** Ends a test's programs when its time is up. A stuck built-in tool is left to the scheduler's deadline. */
export class TimeLimit {
  readonly #worker: WorkerServices;
  #deadline = Infinity;
  #timer: NodeJS.Timeout | undefined;

  /** 0 is no limit. */
  constructor(seconds: number, worker: WorkerServices) {
    this.#worker = worker;
    if (seconds === 0) return;
    const limit = timerMilliseconds(seconds);
    this.#deadline = now() + limit;
    this.#timer = setTimeout(() => this.#expire(), limit);
    worker.setDeadline(limit, "");
  }

  /** It repeats, since the rest of a pipeline may yet start after one of its commands is killed. */
  #expire(): void {
    this.#deadline = 0;
    this.#worker.processes.killAll();
    this.#timer = setTimeout(() => this.#expire(), 50);
  }

  readonly isOver = (): boolean => now() >= this.#deadline;

  onLine({ label, command }: RunLine): void {
    if (this.#timer) this.#worker.setDeadline(Math.max(1, this.#deadline - now()), `# ${label}\n${command}\n`);
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
