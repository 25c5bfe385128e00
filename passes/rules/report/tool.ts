import { UnsupportedError } from "../../../support/diagnostics.ts";
import type { ExitStatus, ToolContext } from "../../../support/tool.ts";
import type { TargetPlugin } from "../../target.ts";

export async function rules(_cx: ToolContext, _targets: readonly TargetPlugin[]): Promise<ExitStatus> {
  throw new UnsupportedError("not implemented yet");
}
