import { render } from "../support/diagnostics.ts";
import type { Output, ToolContext } from "../support/tool.ts";

/** Node sets a standard stream up on first use, which takes time, so each is reached only when needed. */
function standardOutput(name: "stdout" | "stderr"): Output {
  return {
    write: (data) => void process[name].write(data),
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

export function processContext(args: readonly string[]): ToolContext {
  const stderr = standardOutput("stderr");
  return {
    args,
    cwd: process.cwd(),
    env: process.env,
    readStdin: async () => (await import("node:stream/consumers")).buffer(process.stdin),
    stdout: standardOutput("stdout"),
    stderr,
    warn: (warning) => stderr.write(render(warning, "mirlit")),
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
