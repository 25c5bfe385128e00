// A target's parts: those built in, under those of the user's hooks module.

import { type HooksModule, isTable } from "./hooks-module.ts";
import type { TargetParts, TargetPlugin } from "./plugin.ts";

export async function loadPart(name: keyof TargetParts, plugin?: TargetPlugin, hooks?: HooksModule): Promise<unknown> {
  const builtIn = (await plugin?.parts[name]?.())?.default;
  if (hooks === undefined) return builtIn;
  const { checkedExport } = await import("./hook-checks/check.ts");
  return layOver(builtIn, checkedExport(hooks, name, builtIn), 2);
}

/** A part is merged member by member, and so is a table of named hooks in it. A hook itself is replaced whole. */
function layOver(under: unknown, over: unknown, levels: number): unknown {
  if (levels === 0 || !isTable(under) || !isTable(over)) return over ?? under;
  const laid = Object.entries(over).map(([key, value]) => [key, layOver(under[key], value, levels - 1)]);
  return { ...under, ...Object.fromEntries(laid) };
}
