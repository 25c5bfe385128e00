import type { ExitStatus } from "../support/tool.ts";
import { INTERRUPTS, processContext } from "./process-context.ts";
import { mirlit } from "./tools.ts";

/** How long Node may go on once the command is done. A timer or a server that a config left would keep it for ever. */
const LINGER_MILLISECONDS = 1000;

function leave(status: ExitStatus): void {
  if (status >= 0) process.exit();
  // A crash must look like one to the parent, which may be LLVM's `not --crash`.
  for (const name of INTERRUPTS) process.removeAllListeners(name);
  process.kill(process.pid, -status);
}

function end(status: ExitStatus): void {
  process.exitCode = Math.abs(status);
  if (status < 0) process.once("beforeExit", () => leave(status));
  const flushAndLeave = (): unknown => process.stdout.write("", () => process.stderr.write("", () => leave(status)));
  setTimeout(flushAndLeave, LINGER_MILLISECONDS).unref();
}

/** A frame in a hooks module or a config. Those may also throw later, from a timer or a promise that nobody awaits. */
const USERS_FRAME = /(\/[^\n(]*?(?:(?=\?hooks=)|mirlit\.config\.m?js))(?:\?[\w=.]+)?(:\d+:\d+)/;

function endOnException(error: unknown): void {
  if ((error as NodeJS.ErrnoException | undefined)?.syscall === "uv_cwd")
    return void process.stderr.write("mirlit: error: the working folder no longer exists\n", () => process.exit(2));
  const stack = error instanceof Error ? (error.stack ?? "") : undefined;
  const frame = stack && USERS_FRAME.exec(stack);
  const message = frame
    ? `${frame[1].replace(/^\/+/, "/")}${frame[2]}: error: ${String(error)}`
    : stack === undefined
      ? `mirlit: error: a config or a hooks module threw '${String(error)}'`
      : `mirlit: internal error, please report it: ${stack}`;
  process.stderr.write(`${message}\n`, () => process.exit(frame || stack === undefined ? 1 : 70));
}

/** The command is not done, yet Node would exit as if all had gone well. 13 is its status for a stalled module. */
function endEarly(status: number): void {
  if (status !== 0) return;
  process.stderr.write("mirlit: error: a config or a hooks module called process.exit, or a promise never settled\n");
  process.exitCode = 13;
}

// An error is placed by the innermost frame in the user's module, which may lie deep.
Error.stackTraceLimit = 50;
process.once("exit", endEarly).once("uncaughtException", endOnException);
mirlit(processContext(process.argv.slice(2)))
  .finally(() => process.off("exit", endEarly))
  .then(end, endOnException);
