// `-verify-semantics`
import type { ToolContext } from "../../support/tool.ts";
import { BRISK, remember, showVerdict } from "../equiv/check.ts";
import type { TargetSemantics } from "../equiv/hooks.ts";
import type { MachineFunction } from "../mir/function.ts";
import { FatalError } from "./fatal.ts";
import type { LlcOptions } from "./options.ts";

export class SemanticsCheck {
  readonly #cx: ToolContext;
  readonly #options: LlcOptions;
  readonly #target: TargetSemantics | undefined;
  readonly #culprits = new Set<string>();

  constructor(cx: ToolContext, options: LlcOptions, target: TargetSemantics | undefined) {
    this.#cx = cx;
    this.#options = options;
    this.#target = target;
  }

  /** Call it before the pass runs, and what it returns afterwards. */
  watch(pass: string, fn: MachineFunction): () => void {
    const options = this.#options;
    const compare = remember(fn, this.#target);
    return () => {
      const verdict = compare(fn, { ...BRISK, inputs: options["verify-semantics-inputs"] || BRISK.inputs });
      if (verdict.kind === "DIFFERENT") this.#culprits.add(pass);
      const isTraced = options.debug || options["debug-only"].includes("verify-semantics");
      if (verdict.kind === "DIFFERENT" || isTraced) this.#cx.stderr.write(`${showVerdict(verdict)}\n`);
    };
  }

  /** Fails only now, so that one run shows every function that differs. */
  finish(): void {
    if (this.#culprits.size > 0)
      throw new FatalError(`${[...this.#culprits].join(", ")} changed what a function computes`, 1);
  }
}
