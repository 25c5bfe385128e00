// Asks a solver whether any input tells two programs apart.
import { NoMeaningError } from "../hooks.ts";
import type { Input } from "../inputs/input.ts";
import { PROOF_SECONDS } from "../limits.ts";
import type { Program } from "../machine/program.ts";
import { scriptOf, valuesIn } from "../terms/smt.ts";
import { partsOf } from "../terms/term.ts";
import { claimOf } from "./claim.ts";
import { SymbolicInput } from "./inputs.ts";
import { Obstacle } from "./memory.ts";
import type { Solver } from "./solver.ts";

/** With neither, it is proved. */
export interface ProofResult {
  readonly obstacle?: string;
  /** To be confirmed by a run, since the solver knows opaque functions only by name. */
  readonly counterexample?: Input;
}

export async function prove(before: Program, after: Program, solver: Solver): Promise<ProofResult> {
  const input = new SymbolicInput(before.world);
  try {
    const { differs, isUnsure } = claimOf(before, after, input);
    const budget = { left: 1000 * PROOF_SECONDS };
    for (const claim of [differs, isUnsure].filter((each) => !each.is(0))) {
      const parts = partsOf([claim]);
      const { answer, output } = await solver.ask(scriptOf(claim, input.wanted(parts)), budget);
      if (answer === "unknown") return { obstacle: `the solver has no answer within ${PROOF_SECONDS} s` };
      if (answer === "unsat") continue;
      if (claim === isUnsure) return { obstacle: "it computes with undefined bits" };
      const isOpaque = [...parts].some(({ kind, compute }) => kind === "opaque" && compute);
      const obstacle = isOpaque
        ? "the solver does not know how floats round, or what a hook computes"
        : "a run does not confirm the solver's input";
      return { obstacle, counterexample: input.inputFrom(valuesIn(output)) };
    }
    return {};
  } catch (error) {
    if (error instanceof Obstacle || error instanceof NoMeaningError) return { obstacle: error.message };
    throw error;
  }
}
