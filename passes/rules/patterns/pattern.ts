import type { InputError } from "../../../support/diagnostics.ts";
import type { TdRecord } from "../../tablegen/index.ts";
import type { Snippet } from "../matchers.ts";
import type { PatternNode } from "./tree.ts";

/** One way to match, with no fragments left and one type at each node in its hardware mode. */
export interface Pattern {
  /** The Pattern or Instruction record. */
  readonly record: TdRecord;
  readonly source: PatternNode;
  readonly result: PatternNode;
  readonly setsPhysicalRegister: boolean;
  /** Whether it was made by commuting or reassociating what the record says. */
  readonly isVariant: boolean;
  /** An index into `TypeTable.modes`. */
  readonly mode: number;
  /** Set if the types depend on the mode. Its code is empty if it always holds. */
  readonly modeCondition: Snippet | undefined;
}

/** An error in the pattern that `owner` holds. */
export function patternError(owner: TdRecord, message: string): InputError {
  return owner.error(`In ${owner.name}: ${message}`);
}
