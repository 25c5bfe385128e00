import { TOOLS } from "../config/tools.ts";
import { capture, type ToolCall, type ToolResult } from "../support/capture.ts";

export default async function runLlc(call: ToolCall): Promise<Omit<ToolResult, "warnings">> {
  const { status, stdout, stderr } = await capture(TOOLS.llc, call);
  return { status, stdout, stderr };
}
