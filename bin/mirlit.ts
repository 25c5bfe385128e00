#!/usr/bin/env node
import { VERSION } from "../support/package.ts";
import type { ExitStatus, ToolContext } from "../support/tool.ts";
import { processContext } from "./process-context.ts";

/** Scripts call these two often, so the build puts them in this very file. Any other command loads many. */
async function main(cx: ToolContext): Promise<ExitStatus> {
  const [first, ...args] = cx.args;
  if (first === "FileCheck") return (await import("../runner/filecheck/tool.ts")).fileCheck({ ...cx, args });
  if (first !== "--version") return (await import("../config/tools.ts")).mirlit(cx);
  cx.stdout.write(`mirlit ${VERSION}\n`);
  return 0;
}

try {
  const status = await main(processContext(process.argv.slice(2)));
  // A crash must look like one to the parent, which may be LLVM's `not --crash`.
  if (status < 0) process.once("beforeExit", () => process.removeAllListeners("SIGINT").kill(process.pid, -status));
  else process.exitCode = status;
} catch (error) {
  process.stderr.write(`mirlit: internal error, please report it: ${(error as Error).stack}\n`);
  process.exitCode = 70;
}
