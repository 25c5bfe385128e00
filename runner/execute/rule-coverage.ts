// `--rule-coverage`, in the worker. The built-in llc logs its own rules. For another, mirlit's matcher is asked.
import { beforeSelection } from "../../passes/tools/before-selection.ts";
import { capture } from "../../support/capture.ts";
import { InputError } from "../../support/diagnostics.ts";
import { decodeSource } from "../../support/files.ts";
import type { Shell, ToolCallRecord } from "../shell/state.ts";

const MATCH_ONLY = [
  "-run-pass=instruction-select",
  "-match-rules-only",
  "-disable-gisel-legality-check",
  "-global-isel-abort=0",
];

export function warnUncounted(reason: string, shell: Shell): void {
  shell.warn({ severity: "warning", message: `--rule-coverage could not count a call of llc: ${reason}` }, shell.cwd);
}

export async function coverRules(
  { args, cwd, env, status, stdin, stdout, rerun }: ToolCallRecord,
  shell: Shell,
): Promise<void> {
  if (status !== 0 || !rerun || rerun.program === "builtin") return;
  try {
    const streams = { stdin: decodeSource("<stdin>", stdin), stdout: new TextDecoder().decode(stdout) };
    const before = await beforeSelection({ args, cwd, ...streams, runAgain: (others) => rerun.run(others, stdin) });
    if (!before) return;
    const call = { args: [...before.args, ...MATCH_ONLY, "-x", "mir", "-o", "/dev/null"], cwd, env, stdin: before.mir };
    const { status: ours, stderr } = await capture(shell.tools.llc, call);
    if (ours !== 0)
      warnUncounted(`${stderr.trim().split("\n")[0]}; -llvm-src gives it your own target's description`, shell);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnUncounted(error.message, shell);
  }
}
