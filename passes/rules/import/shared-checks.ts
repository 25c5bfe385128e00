import type { OperandCheck } from "../matchers.ts";
import { memoized } from "../patterns/memo.ts";

/** The checks that nearly every rule has, made once. */
export class SharedChecks {
  readonly type = memoized((type: string): OperandCheck => ({ kind: "type", type }));
  readonly bank = memoized((registerClass: string): OperandCheck => ({ kind: "bank", registerClass }));
}
