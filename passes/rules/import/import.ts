import type { Records } from "../../tablegen/index.ts";
import type { TargetDescription } from "../description/description.ts";
import type { RuleSet } from "../rule.ts";

export function importRules(_records: Records, _description: TargetDescription): RuleSet {
  // Not implemented yet.
  return { rules: [], skipped: [] };
}
