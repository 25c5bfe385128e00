// The data layout of a target that states none.

import { allChecks } from "../rules/queries.ts";
import type { LoadedRules } from "../rules/rule.ts";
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
export async function pointerBitsOf(
  description: TargetDescription,
  rules: () => Promise<LoadedRules>,
): Promise<number | undefined> {
  const widths = integerWidths(description);
  if (widths.length === 1 || (widths.length > 1 && widths.at(-1)! < 64)) return widths.at(-1);
  const checks = (await rules()).all().flatMap((rule) => allChecks(rule));
  const asked = new Set(checks.flatMap((check) => (check.kind === "pointer" && check.bits) || []));
  return asked.size === 1 ? [...asked][0] : undefined;
}
