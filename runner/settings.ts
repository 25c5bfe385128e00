import type { RunTools } from "../passes/semantics/options.ts";
import type { SolverChoice } from "../passes/semantics/proof/solver.ts";
import type { TargetSource } from "../support/target-settings.ts";
import type { ToolContext } from "../support/tool.ts";
import type { ToolChoice } from "./model.ts";

/** Configs may print. */
export type RunnerContext = Pick<ToolContext, "cwd" | "env" | "stdout" | "stderr"> & {
  readonly commands?: readonly string[];
};

/** What decides which tests there are, and their configs. Paths are absolute. */
export interface DiscoverySettings {
  readonly params?: Readonly<Record<string, string>>;
  readonly searchPath?: readonly string[];
  readonly passedVariables?: readonly string[];
  readonly configPrefix?: string;
  readonly llc?: ToolChoice;
  readonly filecheck?: ToolChoice;
  readonly targets?: TargetSource;
  /** In seconds; 0 for none. It overrides the configs'. */
  readonly timeout?: number;
  /** For configs that set none. */
  readonly retries?: number;
  readonly perTestCoverage?: boolean;
  /** Only Python configs and formats read these. */
  readonly diagnosticLevel?: string;
  readonly updateTests?: boolean;
  readonly debug?: boolean;
  readonly noExecute?: boolean;
  readonly order?: string;
  readonly gtestSharding?: boolean;
}

/** What a worker needs to know of the run. */
export interface ExecutionSettings {
  readonly noExecute?: boolean;
  readonly excludesXfail?: boolean;
  /** Keep the output of passing tests too. */
  readonly keepOutput?: boolean;
  /** Work out a diff for each failure of the built-in FileCheck. */
  readonly explainMismatches?: boolean;
  readonly verifiesSemantics?: boolean;
  /** Present to seek proofs. */
  readonly solver?: SolverChoice;
  readonly runTools?: RunTools;
  /** Added to each test's environment. */
  readonly environment?: Readonly<Record<string, string>>;
}
