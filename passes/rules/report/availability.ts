// Which rules the built-in selector cannot run, because they need C++ that neither the evaluator nor a hook covers.
import type { LoadedTarget } from "../load/load.ts";
import type { Rule } from "../rule.ts";

export interface Obstacle {
  readonly kind: "feature" | "predicate" | "complex pattern" | "renderer";
  readonly name: string;
  readonly reason: string;
}

export async function obstacleFinder(_target: LoadedTarget): Promise<(rule: Rule) => Obstacle[]> {
  // Not implemented yet.
  return () => [];
}
