// Where a solver runs: always in another process, so that a deadline can end it.
import { createRequire } from "node:module";
import { basename } from "node:path";
import { InputError, LimitError } from "../../../support/diagnostics.ts";

import { packagePath } from "../../../support/package.ts";
import { findCommand } from "../../../support/process/executables.ts";
import { WorkerPool } from "../../../support/process/pool.ts";
import { runProgram } from "../../../support/process/run.ts";
import { now } from "../../../support/process/system.ts";
import type { ToolContext } from "../../../support/tool.ts";

/** A program with its arguments, or the path of the `z3-solver` package. */
export type SolverChoice = { readonly command: readonly string[] } | { readonly module: string };

export interface SolverRequest {
  readonly module: string;
  /** Absent to only load the package. */
  readonly script?: string;
}

type Place = Pick<ToolContext, "cwd" | "env">;

/** Undefined if no proof is asked for. Throws if there is no solver. */
export function chooseSolver(
  { prove, solver }: { prove?: boolean; solver?: string },
  { cwd, env }: Place,
): SolverChoice | undefined {
  if (solver !== undefined) {
    const [program, ...args] = findCommand(solver, cwd, env.PATH) ?? [];
    if (program === undefined)
      throw new InputError(`-solver: cannot find the program '${solver.trim().split(/\s/)[0]}'`);
    // Of the usual solvers, only z3 needs to be told to read stdin.
    return { command: [program, ...(args.length === 0 && basename(program) === "z3" ? ["-in"] : args)] };
  }
  if (!prove) return undefined;
  try {
    return {
      module: createRequire(packagePath("package.json")).resolve("z3-solver", { paths: [packagePath("."), cwd] }),
    };
  } catch {
    throw new InputError(
      "-prove needs a solver: run 'npm install z3-solver' beside mirlit, or name a program such as z3 or cvc5 with -solver=COMMAND",
    );
  }
}

export class SolverError extends InputError {}

export class Solver {
  readonly #choice: SolverChoice;
  readonly #place: Place;
  readonly #workers: WorkerPool<string>;

  constructor(choice: SolverChoice, place: Place) {
    this.#choice = choice;
    this.#place = place;
    this.#workers = new WorkerPool("dist/z3.worker.cjs", place);
  }

  async #askWorker(request: SolverRequest, signal: AbortSignal): Promise<string> {
    let output = "";
    const onMessage = (message: string): boolean => ((output = message), true);
    const death = await this.#workers.run({ request, onMessage, signal, endsWithUs: true });
    if (death && request.script === undefined)
      throw new SolverError(`cannot load z3-solver: it ${death.message}\n${death.stderr}`.trimEnd());
    return death ? "unknown" : output;
  }

  async #run(script: string, milliseconds: number): Promise<string> {
    const choice = this.#choice;
    const signal = AbortSignal.timeout(Math.max(Math.ceil(milliseconds), 0));
    if ("module" in choice) return this.#askWorker({ ...choice, script }, signal);
    const [program, ...args] = choice.command;
    try {
      const { stdout, stderr } = await runProgram(program, { ...this.#place, args, stdin: script }, signal);
      return stdout + stderr;
    } catch (error) {
      if (signal.aborted) return "unknown";
      if (error instanceof LimitError) throw new SolverError(`the solver ${error.message}`);
      throw error;
    }
  }

  /** The time that it takes comes off `budget`, in milliseconds. Loading the package does not. */
  async ask(
    script: string,
    budget: { left: number },
  ): Promise<{ answer: "sat" | "unsat" | "unknown"; output: string }> {
    if ("module" in this.#choice) await this.#askWorker(this.#choice, new AbortController().signal);
    const start = now();
    const output = await this.#run(script, budget.left);
    budget.left -= now() - start;
    // An error ahead of the answer may have dropped an assertion, so only a first word counts.
    const answer = /^\s*(sat|unsat|unknown|timeout)\b/.exec(output)?.[1];
    if (!answer)
      throw new SolverError(`the solver gives no answer, but says: ${output.trim().split("\n")[0] || "nothing"}`);
    return { answer: answer === "sat" || answer === "unsat" ? answer : "unknown", output };
  }

  close(): Promise<void> {
    return this.#workers.close();
  }
}
