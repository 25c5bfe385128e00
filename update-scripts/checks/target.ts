// The target that a call of llc compiles for.
import { chooseSource, chooseTriple } from "../../passes/load/locate.ts";
import type { Triple } from "../../passes/target/triple.ts";
import { parseOptions } from "../../support/options.ts";
import {
  TARGET_SOURCE_OPTIONS,
  type TargetSource,
  targetSettingsOf,
  targetSourceOf,
} from "../../support/target-settings.ts";
import type { ToolContext } from "../../support/tool.ts";

const OPTIONS = { mtriple: { kind: "string" }, march: { kind: "string" }, ...TARGET_SOURCE_OPTIONS } as const;
const OWN_OPTION = new RegExp(`^--?(?:${Object.keys(OPTIONS).join("|")})(?:=|$)|^-I`);
const MODULE_TRIPLE = /^\s*target\s+triple\s*=\s*"([^"]*)"/m;

export interface CallTarget {
  readonly triple: Triple;
  readonly source: TargetSource;
  /** Without a name a real llc compiles for its host, and the checks would pass on no other. */
  readonly isNamed: boolean;
}

export function targetOf(
  args: readonly string[],
  input: string,
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
  defaultMarch?: string,
): CallTarget {
  const own = args.filter((arg, index) => OWN_OPTION.test(arg.startsWith("-") ? arg : (args[index - 1] ?? "")));
  const { values } = parseOptions(OPTIONS, own);
  const named = values.mtriple ?? MODULE_TRIPLE.exec(input)?.[1];
  const march = values.march ?? (named ? undefined : defaultMarch);
  const triple = chooseTriple(named, march);
  const source = chooseSource(triple, targetSettingsOf(env), targetSourceOf(values, { cwd, env }));
  return { triple, source, isNamed: (named ?? march) !== undefined };
}
