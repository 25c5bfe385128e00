// The messages between the scheduler and a worker process.
import type { Config, Result } from "../model.ts";
import type { ExecutionSettings } from "../settings.ts";

export interface Job {
  readonly name: string;
  readonly sourcePath: string;
  readonly execPath: string;
  readonly configId: number;
  /** Overrides the test's XFAIL lines. */
  readonly expectsFailure?: boolean;
}

export interface Batch {
  /** The run's temporary folder. */
  readonly scratch: string;
  readonly settings: ExecutionSettings;
  /** By id, those that the jobs use. */
  readonly configs: Readonly<Record<number, Config>>;
  readonly jobs: readonly Job[];
}

export type WorkerMessage =
  /** The results of the batch's next jobs. With `isLast`, the worker hands back the jobs that remain. */
  | { readonly kind: "results"; readonly results: readonly Result[]; readonly isLast: boolean }
  | { readonly kind: "process"; readonly id: number }
  /** A worker that is silent for this long is stuck in a built-in tool. Zero lifts the deadline. */
  | { readonly kind: "deadline"; readonly milliseconds: number; readonly activity: string };
