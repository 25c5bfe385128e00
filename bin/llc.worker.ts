import { capture, type ToolCall } from "../support/capture.ts";
import { render } from "../support/diagnostics.ts";
import type { LlcExit } from "../update-scripts/llc-pool.ts";
import { TOOLS } from "./tools.ts";

export default async function runLlc(call: ToolCall): Promise<LlcExit> {
  const { status, stdout, stderr, warnings } = await capture(TOOLS.llc, call);
  return { status, stdout, stderr, ownWarnings: warnings.map((warning) => render(warning)).join("") };
}
