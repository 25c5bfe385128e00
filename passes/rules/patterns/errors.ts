import type { InputError } from "../../../support/diagnostics.ts";
import type { TdRecord } from "../../tablegen/index.ts";

/** An error in the pattern that `owner` holds. */
export function patternError(owner: TdRecord, message: string): InputError {
  return owner.error(`In ${owner.name}: ${message}`);
}
