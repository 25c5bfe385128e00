import type { LoadedTarget } from "../../load/load.ts";
import type { Pass } from "../../mir/pass.ts";

export type PassTable = Readonly<Record<string, () => Promise<{ default: Pass<LoadedTarget> }>>>;

/** By the names that `-run-pass` takes. Each is loaded only when it is asked for. */
export const PASSES: PassTable = {
  legalizer: () => import("../../legalizer/pass.ts"),
  regbankselect: () => import("../../regbankselect/pass.ts"),
  "instruction-select": () => import("../../instruction-select/pass.ts"),
  "instruction-select-testgen": () => import("../../instruction-select-testgen/pass.ts"),
  machineverifier: () => import("./verifier-pass.ts"),
};
