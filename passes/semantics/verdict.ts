// Apart from check.ts, so that a report need not load the meanings.

export interface Verdict {
  readonly kind: "SAME" | "DIFFERENT" | "UNKNOWN";
  /** The name of the function. */
  readonly name: string;
  readonly detail: string;
}

/** The whole detail of a proof. */
export const PROVED = "proved";

export function showVerdict({ kind, name, detail }: Verdict): string {
  return `${kind}: ${name}: ${detail}`;
}
