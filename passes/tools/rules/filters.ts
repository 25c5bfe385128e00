import { InputError } from "../../../support/diagnostics.ts";
import { closest } from "../../../support/suggest.ts";
import { emittedOpcodes } from "../../rules/outline.ts";
import type { PatternOrigin, RuleSet } from "../../rules/rule.ts";
import type { TargetDescription } from "../../target/description.ts";
import { matchedOpcodes } from "./listing.ts";

/** A pattern must pass each list that is not empty, by any one of its names. `*` stands for any text. */
export interface Filters {
  readonly opcode: readonly string[];
  readonly instruction: readonly string[];
  readonly feature: readonly string[];
}

type NameTest = (name: string) => boolean;

/** A name that matches nothing is an error: a typo would otherwise look like a target with no such rules. */
function nameTest(what: string, wanted: readonly string[], known: () => readonly string[]): NameTest | undefined {
  if (wanted.length === 0) return undefined;
  const names = known();
  const fitting = new Set<string>();
  for (const glob of wanted) {
    const parts = glob.split(/\*+/).map((part) => part.replace(/\W/g, "\\$&"));
    const expression = new RegExp(`^${parts.join(".*")}$`, "i");
    const found = names.filter((name) => expression.test(name));
    if (found.length === 0) {
      const meant = closest(glob, names);
      throw new InputError(`the target has no ${what} '${glob}'.${meant ? ` Did you mean '${meant}'?` : ""}`);
    }
    for (const name of found) fitting.add(name);
  }
  return (name) => fitting.has(name);
}

export function filterRules(set: RuleSet, filters: Filters, { data }: TargetDescription): RuleSet {
  const opcodes = (): string[] => [...data.instructions.keys()];
  const opcode = nameTest("opcode", filters.opcode, opcodes);
  const instruction = nameTest("instruction", filters.instruction, opcodes);
  const feature = nameTest("feature", filters.feature, () => [
    ...new Set([...set.rules, ...set.skipped].flatMap(({ features }) => features.map(({ name }) => name))),
    ...data.features.map(({ name }) => name),
  ]);

  // A condition reads the field `HasNEON` of the feature `neon` by that name, or as `hasNEON()`.
  const fields = new Set(data.features.filter(({ name }) => feature?.(name)).map(({ field }) => field.toLowerCase()));
  const hasFeature = ({ features }: Pick<PatternOrigin, "features">): boolean =>
    !feature ||
    features.some(
      ({ name, code }) => feature(name) || code.split(/\W+/).some((word) => fields.has(word.toLowerCase())),
    );

  return {
    rules: set.rules.filter(
      (rule) =>
        (!opcode || matchedOpcodes(rule).some(opcode)) &&
        (!instruction || emittedOpcodes(rule).some(instruction)) &&
        hasFeature(rule),
    ),
    skipped: set.skipped.filter(
      (pattern) =>
        (!opcode || pattern.opcodes.some(opcode)) &&
        (!instruction || pattern.result.match(/(?<=\()\w+/g)?.some(instruction)) &&
        hasFeature(pattern),
    ),
  };
}
