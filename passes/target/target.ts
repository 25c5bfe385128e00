// What MIR and the passes know of a target.
import type { TargetSource } from "../../support/target-settings.ts";
import type { TargetDescription } from "./description.ts";
import type { Release } from "./releases.ts";
import type { Subtarget, SubtargetRequest } from "./subtarget.ts";
import type { Triple } from "./triple.ts";

export interface Target {
  /** Its folder under LLVM's lib/Target, or the name of its Target record. */
  readonly name: string;
  readonly triple: Triple;
  readonly isBuiltIn: boolean;
  /** Whose MIR is printed, where the input does not show it. */
  readonly release: Release;
  /** Where it came from. Asking again with this and the triple gives the same target. */
  readonly source: TargetSource;
  readonly description: TargetDescription;
  /** If nothing states its data layout: as much of one as its sources show, which may be "". */
  readonly assumedLayout?: string;
  /** Equal requests give the same object. */
  subtarget(request?: SubtargetRequest): Subtarget;
}

/** A target as a pass sees it. `Parts` names the hooks that the pass asks for. */
export interface TargetWith<Parts> extends Target {
  /** The user's hooks module laid over the built-in part. */
  part<Name extends keyof Parts>(name: Name): Promise<Parts[Name] | undefined>;
}
