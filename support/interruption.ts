// For commands that start processes, and so must end them before they end themselves.
import { constants } from "node:os";
import { InputError } from "./diagnostics.ts";
import { systemReason } from "./files.ts";
import type { ExitStatus, ToolContext } from "./tool.ts";

/** What a shell reports for SIGPIPE, which Node itself cannot die of. */
const CLOSED_PIPE = 141;

/** Aborts with a signal's name, or with the error of an output that can no longer be written. */
export function interruption({ host }: ToolContext, controller = new AbortController()): AbortSignal {
  const trapped = host?.trapInterrupts();
  trapped?.addEventListener("abort", () => controller.abort(trapped.reason));
  for (const stream of host ? [host.stdout, host.stderr] : []) {
    stream.removeAllListeners("error").on("error", (error) => controller.abort(error));
  }
  return controller.signal;
}

/** Undefined if nothing has interrupted the command. */
export async function interruptedStatus(signal: AbortSignal): Promise<ExitStatus | undefined> {
  // A failed write is announced a moment later.
  await new Promise(setImmediate);
  if (!signal.aborted) return undefined;
  const reason = signal.reason as NodeJS.Signals | NodeJS.ErrnoException;
  if (typeof reason === "string") return -constants.signals[reason];
  if (reason.code === "EPIPE") return CLOSED_PIPE;
  throw new InputError(`cannot write the results: ${systemReason(reason)}`);
}
