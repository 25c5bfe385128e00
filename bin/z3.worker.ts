// A process that runs the `z3-solver` package for passes/semantics/proof/solver.ts.
import { createRequire } from "node:module";
import type { SolverRequest } from "../passes/semantics/proof/solver.ts";
import { sendToPool } from "../support/process/system.ts";

/** The part of z3's C API that reads a script. */
interface Z3 {
  mk_config(): unknown;
  mk_context(config: unknown): unknown;
  del_config(config: unknown): void;
  del_context(context: unknown): void;
  eval_smtlib2_string(context: unknown, script: string): Promise<string>;
}

let loading: Promise<{ Z3: Z3 }> | undefined;

async function solve({ module, script }: SolverRequest): Promise<string> {
  const { Z3: z3 } = await (loading ??= (createRequire(module)(module) as { init(): Promise<{ Z3: Z3 }> }).init());
  if (script === undefined) return "loaded";
  const config = z3.mk_config();
  const context = z3.mk_context(config);
  z3.del_config(config);
  return z3.eval_smtlib2_string(context, script).finally(() => z3.del_context(context));
}

process.on("message", async (request: SolverRequest) => sendToPool(await solve(request)));
process.on("disconnect", () => process.exit());
