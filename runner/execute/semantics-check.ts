// `--verify-semantics`, in the worker.
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import { SUITE_EFFORT } from "../../passes/semantics/check.ts";
import { type RunTools, toolsWith } from "../../passes/semantics/options.ts";
import { Solver, SolverError } from "../../passes/semantics/proof/solver.ts";
import { showVerdict } from "../../passes/semantics/verdict.ts";
import { compareLlcCall } from "../../passes/tools/equiv/llc-call.ts";
import { InputError } from "../../support/diagnostics.ts";
import { decodeSource } from "../../support/files.ts";
import type { ExecutionSettings } from "../settings.ts";
import type { Shell, ToolCallRecord } from "../shell/state.ts";

/** One for the worker, whose end ends it too. */
let workersSolver: Solver | undefined;

/** For one attempt at a test. It also reports the calls of llc that it cannot see. */
export class SemanticsCheck {
  readonly #shell: Shell;
  readonly #plugins: readonly TargetPlugin[];
  readonly #differences: string[] = [];
  readonly #solver: Solver | undefined;
  readonly #tools: RunTools | undefined;

  constructor(shell: Shell, plugins: readonly TargetPlugin[], { solver, runTools }: ExecutionSettings) {
    this.#tools = runTools;
    this.#solver = solver && (workersSolver ??= new Solver(solver, { cwd: "/", env: shell.env }));
    this.#shell = shell;
    this.#plugins = plugins;
  }

  /** Returns the differences found, which fail the test even if its RUN lines pass. */
  finish(unseen: number): string[] {
    for (; unseen > 0; unseen--)
      this.#shell.attach("unchecked", "RUN line(s) ran llc through another program, or by another name");
    return this.#differences;
  }

  async onLlc({ args, cwd, env, status, stdin, stdout, overwritten, rerun }: ToolCallRecord): Promise<void> {
    const { attach, warn } = this.#shell;
    const unchecked = (reason: string): void => attach("unchecked", `call(s) of llc ${reason}`);
    if (status !== 0) return unchecked("failed");
    try {
      const streams = { stdin: decodeSource("<stdin>", stdin), stdout: new TextDecoder().decode(stdout) };
      const verdicts = await compareLlcCall({
        args,
        cwd,
        env,
        ...streams,
        plugins: this.#plugins,
        effort: SUITE_EFFORT,
        solver: this.#solver,
        tools: toolsWith(this.#tools, rerun?.program ?? "builtin"),
        overwritten: overwritten && decodeSource("llc's input", overwritten),
        runAgain: rerun && ((others) => rerun.run(others, stdin)),
      });
      if (verdicts.length === 0) return unchecked("ran no pass on generic MIR");
      for (const verdict of verdicts) if (verdict.kind === "DIFFERENT") this.#differences.push(showVerdict(verdict));
      const plain = verdicts.map(({ kind, name, detail }) => ({ kind, name, detail }));
      attach("semantics", plain);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The test cannot pass on a check that the solver has cut short.
      if (error instanceof SolverError) return void this.#differences.push(`error: ${error.message}`);
      unchecked("had input or output that could not be read");
      const message =
        "--verify-semantics could not check this call of llc; -llvm-src gives it your own target's description";
      const file = args.findLast((arg) => arg.endsWith(".mir"));
      const notes = [{ ...error.diagnostic, severity: "note" as const }];
      warn({ severity: "warning", message: `${message}${file ? ` (${file})` : ""}`, notes }, cwd);
    }
  }
}
