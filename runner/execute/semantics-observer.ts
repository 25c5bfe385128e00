// `--verify-semantics`, in the worker.
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import { BRISK, showVerdict } from "../../passes/semantics/check.ts";
import { compareLlcCall } from "../../passes/tools/equiv/llc-call.ts";
import { InputError } from "../../support/diagnostics.ts";
import { decodeSource } from "../../support/files.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { ToolCallRecord } from "../shell/state.ts";

interface Report extends Required<Pick<ToolContext, "warn" | "attach">> {
  /** Fails the test, even if its RUN lines pass. */
  readonly fail: (message: string) => void;
}

export async function observeSemantics(
  { args, cwd, env, status, stdin, stdout }: ToolCallRecord,
  plugins: readonly TargetPlugin[],
  report: Report,
): Promise<void> {
  const unchecked = (reason: string): void => report.attach("unchecked", `call(s) of llc ${reason}`);
  if (status !== 0) return unchecked("failed");
  try {
    const streams = { stdin: decodeSource("<stdin>", stdin), stdout: new TextDecoder().decode(stdout) };
    const verdicts = await compareLlcCall({ args, cwd, env, ...streams, plugins, effort: BRISK });
    if (verdicts.length === 0) return unchecked("did not turn generic MIR into generic MIR");
    for (const verdict of verdicts) if (verdict.kind === "DIFFERENT") report.fail(showVerdict(verdict));
    const plain = verdicts.map(({ kind, name, detail }) => ({ kind, name, detail }));
    report.attach("semantics", plain);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    unchecked("had input or output that could not be read");
    const message =
      "--verify-semantics could not check this call of llc; -llvm-src gives it your own target's description";
    const file = args.findLast((arg) => arg.endsWith(".mir"));
    report.warn({
      severity: "warning",
      message: `${message}${file ? ` (${file})` : ""}`,
      notes: [{ ...error.diagnostic, severity: "note" }],
    });
  }
}
