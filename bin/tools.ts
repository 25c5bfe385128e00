// Every built-in tool. Each is loaded on first use, to keep start-up short.

import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import { builtInLlc, callingHooks } from "../passes/tools/index.ts";
import { VERSION } from "../support/package.ts";
import type { ExitStatus, Tool, ToolContext } from "../support/tool.ts";

export const TOOLS: Readonly<Record<string, Tool>> = {
  llc: builtInLlc(BUILT_IN_TARGETS),
  rules: callingHooks(1, async (cx) => (await import("../passes/tools/rules/tool.ts")).rules(cx, BUILT_IN_TARGETS)),
  equiv: callingHooks(2, async (cx) => (await import("../passes/tools/equiv/tool.ts")).equiv(cx, BUILT_IN_TARGETS)),
  FileCheck: async (cx) => (await import("../runner/filecheck/tool.ts")).fileCheck(cx),
  count: async (cx) => (await import("../runner/utilities/count.ts")).count(cx),
  "split-file": async (cx) => (await import("../runner/utilities/split-file.ts")).splitFile(cx),
  not: async (cx) => (await import("../runner/not.ts")).not(cx, TOOLS),
  lint: async (cx) => (await import("../runner/lint/tool.ts")).lint(cx),
  update: async (cx) => (await import("../update-scripts/update.ts")).update(cx, BUILT_IN_TARGETS),
  "update-testgen": async (cx) => (await import("../update-scripts/update-testgen.ts")).updateTestgen(cx),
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
