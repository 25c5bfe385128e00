// The data layout of a target that states none.

import { allChecks } from "../rules/queries.ts";
import type { LoadedRules } from "../rules/rule.ts";
import { sourcesBeside } from "../target/cxx-sources.ts";
import type { TargetDescription } from "../target/description.ts";

/** The widths of the integers that its allocatable registers hold, rising. */
function integerWidths(description: TargetDescription): number[] {
  const types = description.registerClasses.flatMap((each) =>
    each.isAllocatable ? description.classValueTypes(each, 0) : [],
  );
  const widths = types.flatMap(({ kind, vector, size }) =>
    kind === "integer" && !vector && size >= 8 && size <= 64 ? size : [],
  );
  return [...new Set(widths)].sort((a, b) => a - b);
}

/**
 * The widest integer register is taken to hold a pointer. But 64 bits may be a pair of narrower registers, and then
 * only the patterns can tell.
 */
async function pointerBitsOf(
  description: TargetDescription,
  rules: () => Promise<LoadedRules>,
): Promise<number | undefined> {
  const widths = integerWidths(description);
  if (widths.length === 1 || (widths.length > 1 && widths.at(-1)! < 64)) return widths.at(-1);
  const checks = (await rules()).all().flatMap((rule) => allChecks(rule));
  const asked = new Set(checks.flatMap((check) => (check.kind === "pointer" && check.bits) || []));
  return asked.size === 1 ? [...asked][0] : undefined;
}

/** A target with one layout spells it out in its TargetMachine. Any other builds it from pieces. */
function spelledLayout(td: string): string | undefined {
  const starts = sourcesBeside(td, "TargetMachine.cpp").flatMap(({ text }) => text.match(/"[eE](-[\w:]+)*-?"/g) ?? []);
  return starts.length === 1 && /-p0?:\d/.test(starts[0]) ? starts[0].slice(1, -1) : undefined;
}

export async function assumedLayoutOf(
  td: string,
  description: TargetDescription,
  rules: () => Promise<LoadedRules>,
): Promise<string> {
  const spelled = spelledLayout(td);
  if (spelled) return spelled;
  const bits = await pointerBitsOf(description, rules);
  return bits ? `p:${bits}:${bits}` : "";
}
