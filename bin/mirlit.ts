#!/usr/bin/env node
import { VERSION } from "../support/package.ts";
import type { ExitStatus } from "../support/tool.ts";
import { processContext } from "./process-context.ts";

/** Scripts call these two often, so the build puts them in this very file. Any other command loads many. */
async function main(words: readonly string[]): Promise<ExitStatus> {
  const cx = processContext(words);
  const [first, ...args] = cx.args;
  if (first === "FileCheck") return (await import("../runner/filecheck/tool.ts")).fileCheck({ ...cx, args });
  if (first === "--version") {
    cx.stdout.write(`mirlit ${VERSION}\n`);
    return 0;
  }
  const { mirlit } = await import("../config/tools.ts");
  // These keep most of what they allocate, so a small young generation only copies it again and again.
  if (first === "llc" || first === "rules") {
    const { LARGE_YOUNG_GENERATION, tune } = await import("../support/engine.ts");
    tune([LARGE_YOUNG_GENERATION]);
  }
  return mirlit(cx);
}

function end(status: ExitStatus): void {
  // A crash must look like one to the parent, which may be LLVM's `not --crash`.
  if (status < 0) process.once("beforeExit", () => process.removeAllListeners("SIGINT").kill(process.pid, -status));
  else process.exitCode = status;
}

function endOnBug(error: unknown): void {
  process.stderr.write(`mirlit: internal error, please report it: ${(error as Error).stack}\n`);
  process.exitCode = 70;
}

main(process.argv.slice(2)).then(end, endOnBug);
