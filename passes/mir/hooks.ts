import type { Subtarget } from "../rules/description/subtarget.ts";
import type { Triple } from "../rules/description/triple.ts";
import type { MachineFunction } from "./function.ts";

/** What MIR needs of a target that its .td files do not say. */
export interface TargetConventions {
  readonly dataLayout?: (triple: Triple, abi: string) => string;
  /** In bytes. By default, the data layout's. */
  readonly stackAlignment?: (subtarget: Subtarget) => number;
  /** In bytes. */
  readonly functionAlignment?: (fn: MachineFunction) => number;
}
