// A pattern whose types depend on the hardware mode becomes one pattern for each mode.
import { memoized } from "../../../support/memoized.ts";
import type { HardwareMode } from "../../target/data.ts";
import type { Snippet } from "../matchers.ts";
import type { Pattern } from "./pattern.ts";
import type { PatternNode } from "./tree.ts";

/** Sets of modes, a bit for each. */
interface ModeUse {
  mentioned: number;
  impossible: number;
}

export function modeSplitter(
  modes: readonly HardwareMode[],
): (pattern: Pattern, take: (part: Pattern) => void) => void {
  if (modes.length === 1) return (pattern, take) => take(pattern);
  const conditions = modes.map(({ name, condition }): Snippet => ({ name, code: condition }));
  // The default mode is whatever the pattern's other modes leave.
  const otherwise = memoized((mentioned: number): Snippet => {
    const others = conditions.filter((_, mode) => mode > 0 && mentioned & (1 << mode));
    return { name: conditions[0].name, code: others.map(({ code }) => `!(${code})`).join(" && ") };
  });
  const gather = (node: PatternNode, use: ModeUse): void => {
    for (const types of node.types) {
      for (let mode = 0; mode < conditions.length; mode++) {
        if (types.byMode[mode]) use.mentioned |= 1 << mode;
        if (types.inMode(mode).length === 0) use.impossible |= 1 << mode;
      }
    }
    for (const child of node.children) gather(child, use);
  };

  return (pattern, take) => {
    const use = { mentioned: 0, impossible: 0 };
    gather(pattern.source, use);
    gather(pattern.result, use);
    if (use.mentioned <= 1) return take(pattern);
    for (let step = 1; step <= conditions.length; step++) {
      const mode = step % conditions.length; // The default comes last.
      if (use.mentioned & ~use.impossible & (1 << mode)) {
        take({ ...pattern, mode, modeCondition: mode === 0 ? otherwise(use.mentioned) : conditions[mode] });
      }
    }
  };
}
