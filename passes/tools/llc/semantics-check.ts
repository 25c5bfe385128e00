// `-verify-semantics`
import type { ToolContext } from "../../../support/tool.ts";
import { FatalError } from "../../mir/fatal.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { FunctionPass } from "../../mir/pass.ts";
import { ABANDONED, SUITE_EFFORT, snapshot } from "../../semantics/check.ts";
import type { TargetSemantics } from "../../semantics/hooks.ts";
import { SELECTED, showVerdict, type Verdict } from "../../semantics/verdict.ts";
import type { LlcOptions } from "./options.ts";

export class SemanticsCheck {
  readonly #cx: ToolContext;
  readonly #options: LlcOptions;
  readonly #target: TargetSemantics | undefined;
  readonly #culprits = new Set<string>();
  /** How many verdicts are UNKNOWN, by pass and reason. */
  readonly #unknown = new Map<string, number>();
  #decided = 0;

  constructor(cx: ToolContext, options: LlcOptions, target: TargetSemantics | undefined) {
    this.#cx = cx;
    this.#options = options;
    this.#target = target;
  }

  /** `run` runs the pass on `fn`. */
  check({ name, pass }: { name: string; pass: FunctionPass }, fn: MachineFunction, run: () => void): void {
    const unknown = (detail: string): Verdict => ({ kind: "UNKNOWN", name: fn.name, detail });
    const compare = pass.gives.includes("selected") ? undefined : snapshot(fn, this.#target);
    try {
      run();
    } catch (error) {
      this.#record(name, unknown(ABANDONED));
      throw error;
    }
    const inputs = this.#options["verify-semantics-inputs"] || SUITE_EFFORT.inputs;
    this.#record(name, compare?.(fn, { ...SUITE_EFFORT, inputs }).verdict ?? unknown(SELECTED));
  }

  #record(pass: string, verdict: Verdict): void {
    const reason = `${pass}: ${verdict.detail}`;
    if (verdict.kind === "UNKNOWN") this.#unknown.set(reason, (this.#unknown.get(reason) ?? 0) + 1);
    else this.#decided++;
    if (verdict.kind === "DIFFERENT") this.#culprits.add(pass);
    const isTraced = this.#options.debug || this.#options["debug-only"].includes("verify-semantics");
    if (verdict.kind === "DIFFERENT" || isTraced) this.#cx.stderr.write(`${showVerdict(verdict)}\n`);
  }

  /** Fails only now, so that one run shows every function that differs. */
  finish(): void {
    const unknown = [...this.#unknown.values()].reduce((sum, count) => sum + count, 0);
    const reasons = [...this.#unknown].map(([reason, count]) => `${count} unknown after ${reason}`);
    if (this.#decided === 0) throw new FatalError("-verify-semantics decided nothing", 1, reasons);
    if (unknown > 0) {
      this.#cx.warn({
        severity: "warning",
        message: `-verify-semantics could not decide ${unknown} of ${unknown + this.#decided} checks`,
        notes: reasons.map((message) => ({ severity: "note", message })),
      });
    }
    if (this.#culprits.size > 0)
      throw new FatalError(`${[...this.#culprits].join(", ")} changed what a function computes`, 1);
  }
}
