// The one module that starts programs. It is not on execa, which makes a run of real programs a third slower or more.
import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import type { ExitStatus } from "../tool.ts";

export interface Program extends ChildProcess {
  /** Rejects with the system's error if the program could not be started. It then has no `pid`. */
  readonly exited: Promise<ExitStatus>;
}

function statusOf(code: number | null, signal: NodeJS.Signals | null): ExitStatus {
  // spawnSync gives an empty name for a real-time signal.
  return code ?? -constants.signals[signal || "SIGKILL"];
}

/** Such as `SIGSEGV`. Undefined if the program exited by itself. */
export function signalOf(status: ExitStatus): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => number === -status)?.[0];
}

export function startProgram(path: string, args: readonly string[], options: SpawnOptions): Program {
  const child = spawn(path, args, options);
  const exited = new Promise<ExitStatus>((resolve, reject) =>
    child.on("error", reject).on("exit", (code, signal) => resolve(statusOf(code, signal))),
  );
  return Object.assign(child, { exited });
}

/** Blocks until the program ends. Throws the system's error if it could not be started. */
export function runProgramSync(path: string, args: readonly string[], options: SpawnOptions): ExitStatus {
  const { error, status, signal } = spawnSync(path, args, options);
  if (error) throw error;
  return statusOf(status, signal);
}
