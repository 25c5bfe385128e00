#!/usr/bin/env node
import { VERSION } from "../support/package.ts";
import type { ExitStatus, ToolContext } from "../support/tool.ts";
import { processContext } from "./process-context.ts";

/** Scripts call these two often, so the build puts them in this very file. Any other command loads many. */
async function main(cx: ToolContext): Promise<ExitStatus> {
  const [first, ...args] = cx.args;
  if (first === "FileCheck") return (await import("../runner/filecheck/tool.ts")).fileCheck({ ...cx, args });
  if (first === "--version") {
    cx.stdout.write(`mirlit ${VERSION}\n`);
    return 0;
  }
  const { mirlit } = await import("../config/tools.ts");
  // These keep most of what they allocate, so a small young generation only copies it again and again.
  // Not before the import: the stored bytecode is refused under other flags than it was made with.
  if ((first === "llc" || first === "rules") && process.versions.node.startsWith("20.")) {
    process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=32");
  }
  return mirlit(cx);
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
