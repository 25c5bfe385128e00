import { UnsupportedError } from "../../support/diagnostics.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";

export async function count(_cx: ToolContext): Promise<ExitStatus> {
  throw new UnsupportedError("not implemented yet");
}
