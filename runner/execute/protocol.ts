// The messages between the scheduler and a worker process.
import type { Config, Result } from "../model.ts";
import type { ExecutionSettings } from "../settings.ts";

/** A worker's arguments: the built-in tools to load while it waits. */
export type LikelyTool = "FileCheck" | "llc";

export interface Job {
  readonly sourcePath: string;
  readonly execPath: string;
  /** An index into the configs that this worker has been sent. */
  readonly config: number;
  /** Overrides the test's XFAIL lines. */
  readonly expectsFailure?: boolean;
}

/** A worker may be started before the tests are known, so it learns this with its first batch. */
export interface Workplace {
  /** A folder of its own. */
  readonly scratch: string;
  /** The interpreter that read the configs, if any are in Python. */
  readonly python?: string;
}

export interface Batch {
  /** Absent if they are those of the last batch. */
  readonly setup?: { readonly workplace: Workplace; readonly settings: ExecutionSettings };
  readonly newConfigs: readonly Config[];
  readonly jobs: readonly Job[];
}

export type WorkerMessage =
  /** Of the batch's next jobs. With `isLast`, the worker hands back the jobs that remain. */
  | { readonly kind: "results"; readonly results: readonly Result[]; readonly isLast: boolean }
  | { readonly kind: "process"; readonly id: number }
  /** A worker that is silent for this long is stuck in a built-in tool. Zero lifts the deadline. */
  | { readonly kind: "deadline"; readonly milliseconds: number; readonly activity: string };
