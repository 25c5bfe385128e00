#!/usr/bin/env node
import { mirlit } from "../config/tools.ts";
import { processContext } from "./process-context.ts";

try {
  const status = await mirlit(processContext(process.argv.slice(2)));
  // A crash must look like one to the parent, which may be LLVM's `not --crash`.
  if (status < 0) process.once("beforeExit", () => process.removeAllListeners("SIGINT").kill(process.pid, -status));
  else process.exitCode = status;
} catch (error) {
  process.stderr.write(`mirlit: internal error, please report it: ${(error as Error).stack}\n`);
  process.exitCode = 70;
}
