import { InputError } from "../../../support/diagnostics.ts";
import type { TargetSource } from "../../../support/target-settings.ts";
import type { Environment, Output } from "../../../support/tool.ts";
import type { TargetParts, TargetPlugin } from "../../target.ts";
import type { TargetDescription } from "../description/description.ts";
import type { Subtarget, SubtargetRequest } from "../description/subtarget.ts";
import type { Triple } from "../description/triple.ts";

export interface TargetRequest {
  readonly plugins: readonly TargetPlugin[];
  /** From `-mtriple`, else from the module. */
  readonly triple?: string;
  /** `-march`, which replaces the triple's architecture. */
  readonly march?: string;
  /** From the command line. It is laid over the settings in the environment. */
  readonly source?: TargetSource;
  readonly env: Environment;
  /** A long import shows its progress here, if this is a terminal. */
  readonly progress?: Output;
}

export interface LoadedTarget {
  /** Its folder under LLVM's lib/Target, or the name of its Target record. */
  readonly name: string;
  readonly triple: Triple;
  readonly isBuiltIn: boolean;
  readonly description: TargetDescription;
  /** Equal requests give the same object. */
  subtarget(request?: SubtargetRequest): Subtarget;
  /** The user's hooks module laid over the built-in part. */
  part<Part extends keyof TargetParts>(name: Part): Promise<TargetParts[Part] | undefined>;
}

export async function loadTarget(request: TargetRequest): Promise<LoadedTarget> {
  throw new InputError(`loading '${request.triple}' is not implemented yet`);
}
