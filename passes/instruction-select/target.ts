import type { TargetLegality } from "../legalizer/hooks.ts";
import type { TargetConditions } from "../rules/cxx/hooks.ts";
import type { LoadedRules } from "../rules/rule.ts";
import type { TargetWith } from "../target/target.ts";
import type { TargetSelection } from "./hooks.ts";

export interface SelectorParts {
  readonly conditions: TargetConditions;
  readonly legality: TargetLegality;
  readonly selection: TargetSelection;
}

/** What the selector needs of a target. */
export interface SelectorTarget<Parts extends SelectorParts = SelectorParts> extends TargetWith<Parts> {
  /** Imports the patterns on the first call, unless they are cached. */
  rules(): Promise<LoadedRules>;
}
