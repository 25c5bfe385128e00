// `mirlit rules --llc`: what another llc makes of each rule's test.
import { isIncidental, opcodesIn } from "../../llc/generated-tests.ts";
import type { SelectResult } from "../../llc/select.ts";

export const LLC_OUTCOMES = ["agrees", "selects otherwise", "cannot select", "crashes"] as const;

export interface LlcFinding {
  readonly outcome: (typeof LLC_OUTCOMES)[number];
  readonly detail?: string;
  /** With `--pipeline`: what happens to the test, and in which pass. */
  readonly pipeline?: string;
}

/** A release llc does not say which rule it took, so it agrees if its output holds all that the rule emits. */
export function compareWithLlc(emitted: readonly string[], output: SelectResult): LlcFinding {
  if (output.kind !== "selected")
    return { outcome: output.kind === "crashed" ? "crashes" : "cannot select", detail: output.reason };
  const [wanted, got] = [emitted, opcodesIn(output.printed.body)].map((opcodes) =>
    opcodes.filter((opcode) => !isIncidental(opcode)),
  );
  const count = (opcodes: readonly string[], opcode: string): number =>
    opcodes.filter((each) => each === opcode).length;
  if (wanted.every((opcode) => count(got, opcode) >= count(wanted, opcode))) return { outcome: "agrees" };
  return { outcome: "selects otherwise", detail: got.join(" ") || "only copies" };
}
