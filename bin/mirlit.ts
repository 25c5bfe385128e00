import type { ExitStatus } from "../support/tool.ts";
import { processContext } from "./process-context.ts";
import { mirlit } from "./tools.ts";

function end(status: ExitStatus): void {
  // A crash must look like one to the parent, which may be LLVM's `not --crash`.
  if (status < 0) process.once("beforeExit", () => process.removeAllListeners("SIGINT").kill(process.pid, -status));
  else process.exitCode = status;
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

/** Node has nothing left to wait for, and would exit as if all had gone well. 13 is its status for a stalled module. */
function endOnStall(): void {
  process.stderr.write("mirlit: error: a promise never settled, perhaps in a config or a hooks module\n");
  process.exitCode = 13;
}

process.once("beforeExit", endOnStall).once("uncaughtException", endOnException);
mirlit(processContext(process.argv.slice(2)))
  .finally(() => process.off("beforeExit", endOnStall))
  .then(end, endOnException);
