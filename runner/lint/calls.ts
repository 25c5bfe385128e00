// The programs that a test's RUN lines name, worked out without running any.
import { dirname } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import type { Environment } from "../../support/tool.ts";
import type { Config } from "../model.ts";
import type { TestPaths } from "../script/paths.ts";
import { parseRunLine } from "../script/pipelines.ts";
import type { RunLine } from "../script/substitute.ts";
import { assignVariables } from "../shell/builtins.ts";
import { unwrap } from "../shell/plan.ts";
import { ShellError } from "../shell/state.ts";

export interface Call {
  readonly line: RunLine;
  /** Without `env`, `not`, and the `mirlit` before a tool's name. Empty after an `env` that names no program. */
  readonly args: readonly string[];
  readonly env: Environment;
  /** It had that `mirlit`. */
  readonly isOurs: boolean;
}

/** Nothing if a line is malformed, which a run reports, or is in syntax that only bash has. */
export function callsOf(lines: readonly RunLine[], test: TestPaths, config: Config): Call[] | undefined {
  const shell = { config, cwd: dirname(test.execPath), env: config.environment };
  try {
    const calls: Call[] = [];
    for (const line of lines) {
      for (const { pipeline } of parseRunLine(line)) {
        for (const command of pipeline) {
          const { args, env } = unwrap(command, shell);
          if (args[0] === "export") assignVariables((shell.env = { ...shell.env }), args.slice(1));
          const isOurs = args[0] === "mirlit";
          calls.push({ line, args: args.slice(Number(isOurs)), env, isOurs });
        }
      }
    }
    return calls;
  } catch (error) {
    if (error instanceof InputError || error instanceof ShellError) return undefined;
    throw error;
  }
}
