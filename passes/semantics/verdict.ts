// Apart from check.ts, so that a report need not load the meanings.

export interface Verdict {
  readonly kind: "SAME" | "DIFFERENT" | "UNKNOWN";
  /** The name of the function. */
  readonly name: string;
  readonly detail: string;
  /** For selected code that differs. */
  readonly witness?: RunWitness;
}

export interface RunWitness {
  readonly input: string;
  /** What differs, as in `$x0`. */
  readonly what: string;
  readonly expected: string;
  readonly actual: string;
  readonly assembly: string;
}

/** The whole detail of a proof. */
export const PROVED = "proved";

export const SELECTED = "its instructions are selected, and no llc is given to assemble them";

export function showVerdict({ kind, name, detail }: Verdict): string {
  return `${kind}: ${name}: ${detail}`;
}
