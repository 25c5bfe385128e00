// A process that runs the `z3-solver` package for passes/semantics/proof/solver.ts.
import { createRequire } from "node:module";
import type { SolverRequest } from "../passes/semantics/proof/solver.ts";
import { sendToPool } from "../support/process/system.ts";

/** The part of the package that runs a script: z3's C API, and the WebAssembly module behind it. */
interface Package {
  readonly Z3: {
    mk_config(): number;
    mk_context(config: number): number;
    del_config(config: number): void;
    del_context(context: number): void;
  };
  readonly em: { ccall(name: string, result: "string", types: string[], args: unknown[]): string };
}

let loading: Promise<Package> | undefined;

async function solve({ module, script }: SolverRequest): Promise<string> {
  const { Z3: z3, em } = await (loading ??= (createRequire(module)(module) as { init(): Promise<Package> }).init());
  if (script === undefined) return "loaded";
  const config = z3.mk_config();
  const context = z3.mk_context(config);
  z3.del_config(config);
  // The package's own wrapper frees the text while its thread may still be reading it.
  const output = em.ccall("Z3_eval_smtlib2_string", "string", ["number", "string"], [context, script]);
  z3.del_context(context);
  return output;
}

process.on("message", async (request: SolverRequest) => sendToPool(await solve(request)));
process.on("disconnect", () => process.exit());
