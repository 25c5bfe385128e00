// A target's parts: the built-in ones, overridden by those of the user's hooks module.
import { type HooksModule, isTable } from "./hooks-module.ts";
import type { TargetParts, TargetPlugin } from "./plugin.ts";

export async function loadPart(name: keyof TargetParts, plugin?: TargetPlugin, hooks?: HooksModule): Promise<unknown> {
  const builtIn = (await plugin?.parts[name]?.())?.default;
  if (hooks === undefined) return builtIn;
  const { checkedExport } = await import("./hook-checks/check.ts");
  return merge(builtIn, checkedExport(hooks, name, builtIn), 2);
}

/** A part is merged member by member, and so is a table of named hooks in it. A hook itself is replaced whole. */
function merge(base: unknown, over: unknown, levels: number): unknown {
  if (levels === 0 || !isTable(base) || !isTable(over)) return over ?? base;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(base[key], value, levels - 1)]);
  return { ...base, ...Object.fromEntries(merged) };
}
