import { InputError } from "../../support/diagnostics.ts";
import type { OptionTable, OptionValues } from "../../support/options.ts";
import { closest } from "../../support/suggest.ts";
import type { Rule } from "../rules/rule.ts";
import { NAME_STYLES, testNamer } from "./names.ts";
import { readReached } from "./reached.ts";

const RULES = { kind: "list", commas: true, valueName: "RULE,…" } as const;

export const TESTGEN_OPTIONS = {
  "testgen-from-rule": { kind: "integer", valueName: "N", help: "Start at this rule" },
  "testgen-until-rule": { kind: "integer", valueName: "N", help: "End with this rule" },
  "testgen-include-only": { ...RULES, help: "Only these rules, by number or by the name of their test" },
  "testgen-exclude-rules": { ...RULES, help: "Not these rules" },
  "testgen-skip-reached": {
    ...RULES,
    valueName: "FILE.json",
    help: "Not the rules that a suite reaches, by its --rule-coverage-file",
  },
  "testgen-set-all-features": { kind: "flag", help: "Give each function the features that its rule needs" },
  "testgen-no-abi": { kind: "flag", help: "Define inputs by IMPLICIT_DEF, not by copies from live-in registers" },
  "testgen-names": { kind: "string", choices: NAME_STYLES, help: "`stable` names a test from its rule's content" },
  "testgen-explain": { ...RULES, help: "Show how these tests are built, or why there are none" },
} as const satisfies OptionTable;

type TestgenOptions = OptionValues<typeof TESTGEN_OPTIONS>;

export interface RuleRequest {
  /** In priority order. */
  readonly chosen: readonly Rule[];
  /** Those that the user asked for one by one. */
  readonly named: ReadonlySet<Rule>;
  readonly explained: ReadonlySet<Rule>;
}

function rulesByName(rules: readonly Rule[]): Map<string, Rule> {
  const namers = NAME_STYLES.map((style) => testNamer(rules, style));
  return new Map(namers.flatMap((nameOf) => rules.map((rule) => [nameOf(rule), rule])));
}

/** The rules that an option's words name, by number or by test name. */
function listedRules(rules: readonly Rule[], option: string, words: readonly string[]): Set<Rule> {
  let byName: Map<string, Rule> | undefined;
  const ruleCalled = (word: string): Rule => {
    const isNumber = /^\d+$/.test(word);
    const rule = isNumber ? rules.at(Number(word)) : (byName ??= rulesByName(rules)).get(word);
    if (rule) return rule;
    const meant = isNumber ? undefined : closest(word, byName!.keys());
    const hint = meant ? `Did you mean '${meant}'?` : `The target has ${rules.length} rules, numbered from 0.`;
    throw new InputError(`for the --${option} option: there is no rule '${word}'. ${hint}`);
  };
  return new Set(words.filter(Boolean).map(ruleCalled));
}

export function requestedRules(
  rules: readonly Rule[],
  options: TestgenOptions,
  cwd: string,
  target: string,
): RuleRequest {
  const { "testgen-from-rule": from, "testgen-until-rule": until } = options;
  if (from !== undefined && until !== undefined && from > until) {
    throw new InputError(`-testgen-from-rule=${from} is after -testgen-until-rule=${until}`);
  }
  const lists = ["testgen-include-only", "testgen-exclude-rules", "testgen-explain"] as const;
  const [named, excluded, explained] = lists.map((option) => listedRules(rules, option, options[option]));
  // A word is a coverage file, or a rule's name, which is what update-testgen records. Unknown names are ignored.
  const reached = new Set(
    options["testgen-skip-reached"].flatMap((word) =>
      word.endsWith(".json") ? [...readReached(word, cwd, target).keys()] : word,
    ),
  );
  const nameOf = reached.size > 0 ? testNamer(rules, "stable") : () => "";
  for (const rule of rules) if (reached.has(nameOf(rule))) excluded.add(rule);
  const only = named.size > 0 || from !== undefined || until !== undefined ? named : explained;
  const chosen = rules
    .slice(from, until === undefined ? undefined : until + 1)
    .filter((rule) => (only.size === 0 || only.has(rule)) && !excluded.has(rule));
  return { chosen, named, explained };
}
