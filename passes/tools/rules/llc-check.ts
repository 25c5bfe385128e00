// `mirlit rules --llc`: what another llc makes of each rule's test.
import type { TargetSource } from "../../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../../support/tool.ts";

export type LlcOutput =
  | { readonly kind: "selected"; readonly opcodes: readonly string[] }
  | { readonly kind: "unselected" | "crashed"; readonly reason: string };

export interface LlcCheckRequest {
  readonly mir: string;
  readonly llc: string;
  readonly triple: string;
  readonly args: readonly string[];
  readonly seconds: number | undefined;
  readonly source: TargetSource;
}

/** By function name, or an exit status if the user interrupts. Passes start no process, so the caller supplies it. */
export type LlcCheck = (
  cx: ToolContext,
  request: LlcCheckRequest,
) => Promise<ReadonlyMap<string, LlcOutput> | ExitStatus>;

export const LLC_OUTCOMES = ["agrees", "selects otherwise", "cannot select", "crashes"] as const;

export interface LlcFinding {
  readonly outcome: (typeof LLC_OUTCOMES)[number];
  readonly detail?: string;
}

/** The selector adds and removes these as it sees fit. */
const INCIDENTAL = new Set(["COPY", "IMPLICIT_DEF", "PATCHABLE_RET"]);

/** A release llc does not say which rule it took, so it agrees if its output holds all that the rule emits. */
export function compareWithLlc(emitted: readonly string[], output: LlcOutput): LlcFinding {
  if (output.kind !== "selected")
    return { outcome: output.kind === "crashed" ? "crashes" : "cannot select", detail: output.reason };
  const [wanted, got] = [emitted, output.opcodes].map((opcodes) => opcodes.filter((opcode) => !INCIDENTAL.has(opcode)));
  const count = (opcodes: readonly string[], opcode: string): number =>
    opcodes.filter((each) => each === opcode).length;
  if (wanted.every((opcode) => count(got, opcode) >= count(wanted, opcode))) return { outcome: "agrees" };
  return { outcome: "selects otherwise", detail: got.join(" ") || "only copies" };
}
