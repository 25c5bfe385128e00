// Every built-in tool. Each is loaded on first use, to keep start-up short.

import { dirname } from "node:path";
import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import { builtInLlc, callingHooks } from "../passes/tools/index.ts";
import { targetsConfiguredFor } from "../runner/config/nearest.ts";
import { pathFrom } from "../support/files.ts";
import { VERSION } from "../support/package.ts";
import { targetEnvironment } from "../support/target-settings.ts";
import { type ExitStatus, reportingErrors, type Tool, type ToolContext } from "../support/tool.ts";

/** At a prompt, a tool takes its targets from the config that is nearest its input, or else its folder. */
function configured(statusOnError: ExitStatus, tool: Tool): Tool {
  return (cx) => {
    if (!cx.host || cx.env.MIRLIT_TARGETS !== undefined || cx.env.LIT_CURRENT_TESTCASE !== undefined) return tool(cx);
    return reportingErrors(cx, "mirlit", statusOnError, async () => {
      const input = cx.args.find((arg, at) => /^[^-].*\.mir$/.test(arg) && cx.args[at - 1] !== "-o");
      const near = input === undefined ? undefined : await targetsConfiguredFor(dirname(pathFrom(cx.cwd, input)), cx);
      const settings = near ?? (await targetsConfiguredFor(cx.cwd, cx));
      return tool(settings ? { ...cx, env: { ...cx.env, ...targetEnvironment(settings) } } : cx);
    });
  };
}

const withTarget = (statusOnError: ExitStatus, tool: Tool): Tool =>
  configured(statusOnError, callingHooks(statusOnError, tool));

export const TOOLS: Readonly<Record<string, Tool>> = {
  llc: configured(1, builtInLlc(BUILT_IN_TARGETS)),
  rules: withTarget(1, async (cx) => (await import("../passes/tools/rules/tool.ts")).rules(cx, BUILT_IN_TARGETS)),
  equiv: withTarget(2, async (cx) => (await import("../passes/tools/equiv/tool.ts")).equiv(cx, BUILT_IN_TARGETS)),
  gaps: withTarget(1, async (cx) => (await import("../passes/tools/gaps/tool.ts")).gaps(cx, BUILT_IN_TARGETS)),
  fuzz: withTarget(2, async (cx) => (await import("../passes/tools/fuzz/tool.ts")).fuzz(cx, BUILT_IN_TARGETS)),
  FileCheck: async (cx) => (await import("../runner/filecheck/tool.ts")).fileCheck(cx),
  count: async (cx) => (await import("../runner/utilities/count.ts")).count(cx),
  "split-file": async (cx) => (await import("../runner/utilities/split-file.ts")).splitFile(cx),
  not: async (cx) => (await import("../runner/not.ts")).not(cx, TOOLS),
  lint: async (cx) => (await import("../runner/lint/tool.ts")).lint(cx),
  update: async (cx) => (await import("../update-scripts/update.ts")).update(cx, BUILT_IN_TARGETS),
  "update-testgen": async (cx) =>
    (await import("../update-scripts/update-testgen.ts")).updateTestgen(cx, BUILT_IN_TARGETS),
};

/** The `mirlit` command, at a prompt or in a RUN line. */
export async function mirlit(cx: ToolContext): Promise<ExitStatus> {
  const [first, ...args] = cx.args;
  if (first === "--version") {
    cx.stdout.write(`mirlit ${VERSION}\n`);
    return 0;
  }
  if (Object.hasOwn(TOOLS, first)) return TOOLS[first]({ ...cx, args });
  if (cx.args.some((arg) => /^--?run-pass(=|$)/.test(arg))) return TOOLS.llc(cx);
  return (await import("./run-tests.ts")).runTestsWith(cx, Object.keys(TOOLS));
}
