import { appendFileSync } from "node:fs";
import { toWarning, WARNINGS_VARIABLE } from "../runner/warnings.ts";
import type { Diagnostic } from "../support/diagnostics.ts";
import type { Output, ToolContext } from "../support/tool.ts";

/** A reader such as `head` has seen enough. A shell gives this status to a program that SIGPIPE ends. */
function endOnClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
  process.exit(141);
}

/** Node sets a standard stream up on first use, which takes time, so each is reached only when needed. */
function standardOutput(name: "stdout" | "stderr"): Output {
  let stream: NodeJS.WriteStream | undefined;
  return {
    write: (data) => void (stream ??= process[name].on("error", endOnClosedPipe)).write(data),
    get isTerminal() {
      return process[name].isTTY;
    },
  };
}

function trapInterrupts(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort(name));
  return controller.signal;
}

/** Started by a test, a tool must keep its warnings out of the test's pipeline. */
function warn(diagnostic: Diagnostic): void {
  const warning = toWarning(diagnostic, process.cwd());
  const channel = process.env[WARNINGS_VARIABLE];
  if (channel) appendFileSync(channel, `${JSON.stringify(warning)}\n`);
  else process.stderr.write(warning.text);
}

export function processContext(args: readonly string[]): ToolContext {
  return {
    args,
    cwd: process.cwd(),
    env: process.env,
    readStdin: async () => (await import("node:stream/consumers")).buffer(process.stdin),
    stdout: standardOutput("stdout"),
    stderr: standardOutput("stderr"),
    warn,
    host: {
      get stdin() {
        return process.stdin;
      },
      get stdout() {
        return process.stdout;
      },
      get stderr() {
        return process.stderr;
      },
      trapInterrupts,
    },
  };
}
