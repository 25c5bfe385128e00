// What `gaps` and `fuzz` share: they put generated functions to an llc that may have targets which mirlit lacks.

import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { Progress } from "../../support/progress.ts";
import { targetSettingsOf } from "../../support/target-settings.ts";
import type { ToolContext } from "../../support/tool.ts";
import { LIMITS } from "../llc/limits.ts";
import { withAbsoluteCache } from "../load/cache.ts";
import { type LoadedTarget, loadTarget, type TargetRequest } from "../load/load.ts";

/** `seconds` is the default of `--timeout`. */
export const hangOptions = (seconds: number) =>
  ({
    timeout: { kind: "integer", valueName: "N", help: `Take llc to hang after this many seconds (${seconds})` },
    memory: { kind: "integer", valueName: "MB", help: `Likewise once it holds this much memory (${LIMITS.megabytes})` },
  }) as const;

export const progressOn = ({ host }: ToolContext, text: string): Progress | undefined =>
  host?.stderr.isTTY ? new Progress(host.stderr, text) : undefined;

/** Unless the user has named a description, a target without one gets a warning that says what is `lost`. */
export function optionalTarget(
  cx: ToolContext,
  request: Required<Pick<TargetRequest, "plugins" | "triple" | "source">>,
  lost: string,
): Promise<LoadedTarget | undefined> {
  const env = withAbsoluteCache(cx.env, cx.cwd);
  return loadTarget({ ...request, env, progress: cx.stderr, warn: cx.warn }).catch((error) => {
    const { byTriple: _, ...configured } = targetSettingsOf(env);
    if (!(error instanceof InputError) || Object.keys({ ...configured, ...request.source }).length > 0) throw error;
    cx.warn({ severity: "warning", message: `${lost}: ${error.message}` });
    return undefined;
  });
}

/** Passes on only an unknown processor or feature, once. llc's other warnings are about single functions. */
export function subtargetWarnings(cx: ToolContext): (warning: Diagnostic) => void {
  const said = new Set<string>();
  return (warning) => {
    if (!warning.message.includes("(ignoring") || said.has(warning.message)) return;
    said.add(warning.message);
    cx.warn(warning);
  };
}
