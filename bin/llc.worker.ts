// A process that runs the built-in llc for passes/llc/processes.ts.
import type { LlcExit } from "../passes/llc/result.ts";
import { capture, type ToolCall } from "../support/capture.ts";
import { render } from "../support/diagnostics.ts";
import { sendToPool } from "../support/process/system.ts";
import { CRASHED } from "../support/tool.ts";
import { TOOLS } from "./tools.ts";

async function runLlc(call: ToolCall): Promise<LlcExit> {
  try {
    const { warnings, ...exit } = await capture(TOOLS.llc, call);
    return { ...exit, ownWarnings: warnings.map((warning) => render(warning)).join("") };
  } catch (error) {
    return { status: CRASHED, stdout: "", stderr: `llc: internal error: ${(error as Error).message}\n` };
  }
}

process.on("message", async (call: ToolCall) => sendToPool(await runLlc(call)));
process.on("disconnect", () => process.exit());
