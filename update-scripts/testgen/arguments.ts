// The llc arguments of update-testgen go to three places: testgen, the llc that selects, and the target loader.
import { TESTGEN_OPTIONS } from "../../passes/instruction-select-testgen/options.ts";
import { LLC_OPTIONS, UNLISTED_OPTIONS } from "../../passes/tools/llc/options.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { OptionTable } from "../../support/options.ts";
import { TARGET_SOURCE_OPTIONS } from "../../support/target-settings.ts";

const KNOWN: OptionTable = { ...UNLISTED_OPTIONS, ...LLC_OPTIONS, ...TESTGEN_OPTIONS };
const OURS_TO_SET = new Set(["run-pass", "o", "x", "mtriple", "march", "global-isel-abort", "testgen-explain"]);

export interface SortedArguments {
  /** They name the target's files by local paths, so are not recorded. */
  readonly source: readonly string[];
  /** All the others. */
  readonly recorded: readonly string[];
  readonly testgen: readonly string[];
  readonly select: readonly string[];
}

/** An option that the built-in llc does not know is the user's own llc's. */
export function sortArguments(args: readonly string[]): SortedArguments {
  const sorted = { source: [] as string[], recorded: [] as string[], testgen: [] as string[], select: [] as string[] };
  for (let index = 0; index < args.length; index++) {
    const words = [args[index]];
    const [, spelled, equals] = /^--?([^=]+)(=?)/.exec(args[index]) ?? [];
    if (spelled === undefined) throw new InputError(`unexpected argument '${args[index]}': expected an option of llc`);
    const isJoined = !Object.hasOwn(KNOWN, spelled) && /^(I.|O\d$)/.test(spelled);
    const name = isJoined ? spelled[0] : spelled;
    const spec = Object.hasOwn(KNOWN, name) ? KNOWN[name] : undefined;
    const next = args.at(index + 1);
    if (!equals && !isJoined && next !== undefined && (spec ? spec.kind !== "flag" : !next.startsWith("-")))
      words.push(args[++index]);
    if (OURS_TO_SET.has(name)) throw new InputError(`update-testgen takes no '-${name}'`);
    if (words.some((word) => /[\r\n]/.test(word))) throw new InputError(`the option '-${name}' holds a line break`);

    const isTestgens = name.startsWith("testgen-") || name === "data-layout";
    if (Object.hasOwn(TARGET_SOURCE_OPTIONS, name) && !isTestgens) sorted.source.push(...words);
    else {
      sorted.recorded.push(...words);
      if (spec || isTestgens) sorted.testgen.push(...words);
      if (!isTestgens) sorted.select.push(...words);
    }
  }
  return sorted;
}
