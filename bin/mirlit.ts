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

/** Node has nothing left to wait for, and would exit as if all had gone well. 13 is its status for a stalled module. */
function endOnStall(): void {
  process.stderr.write("mirlit: error: a promise never settled, perhaps in a config or a hooks module\n");
  process.exitCode = 13;
}

process.once("beforeExit", endOnStall);
main(process.argv.slice(2))
  .finally(() => process.off("beforeExit", endOnStall))
  .then(end, endOnBug);
