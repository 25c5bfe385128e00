import type { OptionTable, OptionValues } from "../support/options.ts";
import type { Report } from "./report.ts";

/** One comparison: a NAME of `npm run conformance -- NAME`. */
export interface Check<Table extends OptionTable = OptionTable> {
  /** Its line in the list of checks. */
  readonly summary: string;
  /** Its arguments, then any lines that explain them. */
  readonly usage: string;
  readonly options: Table;
  /** What recorded/NAME.txt lists. Without it there is no such file, and everything must agree. */
  readonly records?: "passes" | "differences";
  run(report: Report, options: OptionValues<Table>, inputs: readonly string[]): void | Promise<void>;
}

/** Infers the types of the options. */
export const defineCheck = <const Table extends OptionTable>(check: Check<Table>): Check<Table> => check;

export const SEED_OPTIONS = {
  seed: { kind: "integer", valueName: "N", help: "The first seed; 1 by default" },
  count: { kind: "integer", valueName: "N", help: "How many inputs to generate" },
} as const;

export function seedsOf({ seed = 1, count }: OptionValues<typeof SEED_OPTIONS>, usualCount: number): number[] {
  return Array.from({ length: count ?? usualCount }, (_, index) => seed + index);
}
