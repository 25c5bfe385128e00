// `--verify-semantics`, in the worker.
import type { TargetPlugin } from "../../passes/load/plugin.ts";
import { SUITE_EFFORT, showVerdict } from "../../passes/semantics/check.ts";
import { compareLlcCall } from "../../passes/tools/equiv/llc-call.ts";
import { InputError } from "../../support/diagnostics.ts";
import { decodeSource } from "../../support/files.ts";
import type { TestPaths } from "../script/paths.ts";
import type { RunLine } from "../script/substitute.ts";
import type { Shell, ToolCallRecord } from "../shell/state.ts";
import { plainWarning, type Warning } from "../warnings.ts";

const NAMES_LLC = /(?:^|[\s'"/(`|;&-])llc(?:-[\w.]+)?['"]?(?:\s|$)/;

/** For one attempt at a test. It also reports the calls of llc that it cannot see. */
export class SemanticsCheck {
  readonly #shell: Shell;
  readonly #plugins: readonly TargetPlugin[];
  readonly #differences: string[] = [];
  /** For each RUN line so far, whether it names an llc of which no call was seen. */
  readonly #isUnseen: boolean[] = [];

  constructor(shell: Shell, plugins: readonly TargetPlugin[]) {
    this.#shell = shell;
    this.#plugins = plugins;
  }

  onLine({ command }: RunLine): void {
    this.#isUnseen.push(NAMES_LLC.test(command));
  }

  onBash(lines: readonly RunLine[], test: TestPaths): Warning[] {
    const first = lines.find(({ command }) => NAMES_LLC.test(command));
    if (!first) return [];
    this.#shell.attach("unchecked", "test(s) ran in bash");
    return [plainWarning("this test runs in bash, so its calls of llc are not checked", test.sourcePath, first.line)];
  }

  /** Returns the differences found, which fail the test even if its RUN lines pass. */
  finish(): string[] {
    for (const isUnseen of this.#isUnseen)
      if (isUnseen) this.#shell.attach("unchecked", "RUN line(s) ran llc through another program, or by another name");
    return this.#differences;
  }

  async onLlc({ args, cwd, env, status, stdin, stdout }: ToolCallRecord): Promise<void> {
    this.#isUnseen.fill(false, -1);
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
      });
      if (verdicts.length === 0) return unchecked("did not turn generic MIR into generic MIR");
      for (const verdict of verdicts) if (verdict.kind === "DIFFERENT") this.#differences.push(showVerdict(verdict));
      const plain = verdicts.map(({ kind, name, detail }) => ({ kind, name, detail }));
      attach("semantics", plain);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unchecked("had input or output that could not be read");
      const message =
        "--verify-semantics could not check this call of llc; -llvm-src gives it your own target's description";
      const file = args.findLast((arg) => arg.endsWith(".mir"));
      const notes = [{ ...error.diagnostic, severity: "note" as const }];
      warn({ severity: "warning", message: `${message}${file ? ` (${file})` : ""}`, notes }, cwd);
    }
  }
}
