// The commands that load a target. Each is loaded on first use, to keep start-up short.
import { render } from "../../support/diagnostics.ts";
import type { ExitStatus, Tool } from "../../support/tool.ts";
import type { TargetPlugin } from "../load/plugin.ts";

/** An exception that comes out of the user's hooks module is bad input, not a bug of ours. */
export function callingHooks(statusOnError: ExitStatus, tool: Tool): Tool {
  return async (cx) => {
    try {
      return await tool(cx);
    } catch (error) {
      const place = (await import("../load/hooks-module.ts")).placeInHooks(error);
      if (!place) throw error;
      cx.stderr.write(render({ severity: "error", message: (error as Error).message, range: place }));
      return statusOnError;
    }
  };
}

export function builtInLlc(targets: readonly TargetPlugin[]): Tool {
  return callingHooks(1, async (cx) => (await import("./llc/tool.ts")).llc(cx, targets));
}
