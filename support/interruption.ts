// For commands that start processes, and so must end them before they end themselves.
import { constants } from "node:os";
import { InputError } from "./diagnostics.ts";
import { systemReason } from "./files.ts";
import type { ExitStatus, ToolContext } from "./tool.ts";

/** What a shell reports for SIGPIPE, which Node itself cannot die of. */
const CLOSED_PIPE = 141;

function statusAfter(reason: NodeJS.Signals | NodeJS.ErrnoException): ExitStatus {
  if (typeof reason === "string") return -constants.signals[reason];
  if (reason.code === "EPIPE") return CLOSED_PIPE;
  throw new InputError(`cannot write the results: ${systemReason(reason)}`);
}

/**
 * `work`'s signal aborts with a signal's name, or with the error of an output that can no longer be written.
 * The status to exit with then takes the place of its result or its error.
 */
export async function interruptibly<Result>(
  { host }: ToolContext,
  work: (signal: AbortSignal) => Promise<Result>,
  controller = new AbortController(),
): Promise<Result | ExitStatus> {
  const trapped = host?.trapInterrupts();
  trapped?.addEventListener("abort", () => controller.abort(trapped.reason));
  for (const stream of host ? [host.stdout, host.stderr] : []) {
    stream.removeAllListeners("error").on("error", (error) => controller.abort(error));
  }
  const working = work(controller.signal);
  await Promise.allSettled([working]);
  // A failed write is announced a moment later.
  await new Promise(setImmediate);
  return controller.signal.aborted ? statusAfter(controller.signal.reason) : working;
}
