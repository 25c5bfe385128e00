// `mirlit rules --baseline`: pairs today's rules with those of an earlier report, by content.
import { InputError } from "../../../support/diagnostics.ts";
import { readSource } from "../../../support/files.ts";
import { addTo, getOrAdd } from "../../../support/maps.ts";
import type { PatternOrigin, SkippedPattern } from "../../rules/rule.ts";
import type { ListedRule, Listing } from "./listing.ts";

type Origin = Pick<PatternOrigin, "source" | "result" | "features">;
export type Baseline = Pick<Listing, "rules" | "skipped">;

export function readBaseline(path: string, cwd: string, now: Pick<Listing, "target" | "filters">): Baseline {
  const file = readSource(path, cwd);
  const refusal = (why: string): InputError => new InputError(`--baseline: ${why}`, file.range(0));
  let listing: Partial<Listing> | null;
  try {
    listing = JSON.parse(file.text) as Partial<Listing> | null;
  } catch (error) {
    throw refusal(`this is not JSON: ${(error as Error).message}`);
  }
  const { rules, skipped, summary, target, filters } = listing ?? {};
  const isOrigin = (each: Partial<Origin> | null): boolean =>
    typeof each?.source === "string" && typeof each.result === "string" && Array.isArray(each.features);
  if (!Array.isArray(rules) || !Array.isArray(skipped) || ![...rules, ...skipped].every(isOrigin))
    throw refusal("this is no report of 'mirlit rules --format=json'");
  if (summary?.rules !== rules.length)
    throw refusal("this report lists only some of its rules; make it without --show or --baseline");
  if (target !== now.target) throw refusal(`this report is of ${target}, not ${now.target}`);
  if (filters && (filters !== now.filters || filters.includes("--verdict")))
    throw refusal(`this report was made with ${filters}; make it without filters`);
  return { rules, skipped };
}

/** Anonymous records are numbered through the whole target. */
const plain = (text: string): string => text.replace(/\banonymous_\d+/g, "anonymous");
const conditionsOf = ({ features }: Origin): string => features.map(({ name }) => plain(name)).join();

/** Operands may be renamed. */
function textsOf({ source, result }: Origin): string[] {
  const numbers = new Map<string, number>();
  return [source, result].map((text) =>
    plain(text).replace(/\$\w+/g, (name) => `$${getOrAdd(numbers, name, () => numbers.size)}`),
  );
}

/** From the closest likeness to the loosest. */
const KEYS: readonly ((origin: Origin) => unknown[])[] = [
  (each) => [...textsOf(each), conditionsOf(each)],
  (each) => textsOf(each),
  (each) => [textsOf(each)[0], conditionsOf(each)],
];

function pair<Item extends Origin>(old: readonly Item[], now: readonly Item[]): Map<Item, Item> {
  const [pairs, left] = [new Map<Item, Item>(), new Set(old)];
  for (const keyOf of KEYS) {
    const waiting = new Map<string, Item[]>();
    for (const each of left) addTo(waiting, keyOf(each).join("\n"), each);
    for (const each of now) {
      const twin = pairs.has(each) ? undefined : waiting.get(keyOf(each).join("\n"))?.shift();
      if (twin && left.delete(twin)) pairs.set(each, twin);
    }
  }
  return pairs;
}

/** The code of a predicate or a transform is not in a pattern's text. */
const contentOf = (...parts: unknown[]): string => plain(JSON.stringify(parts));
const checksOf = ({ instructions, features }: ListedRule): string =>
  contentOf(
    instructions,
    features.map(({ code }) => code),
  );

/** For each rule that has fallen behind another of its opcode and complexity: that other. */
function overtaken(rules: readonly ListedRule[], before: Changes["before"]): Map<ListedRule, ListedRule> {
  const [latest, found] = [new Map<string, ListedRule>(), new Map<ListedRule, ListedRule>()];
  for (const rule of rules.filter((each) => before.get(each)?.complexity === each.complexity)) {
    const key = `${rule.instructions[0].opcodes[0]} ${rule.complexity}`;
    const other = latest.get(key);
    if (other && before.get(other)!.index > before.get(rule)!.index) found.set(rule, other);
    else latest.set(key, rule);
  }
  return found;
}

function changeOf(rule: ListedRule, old: ListedRule | undefined, passedBy?: ListedRule): string | undefined {
  if (!old) return "added";
  const hasSameResult = textsOf(rule)[1] === textsOf(old)[1];
  const changes = [
    rule.verdict !== old.verdict && `newly ${rule.verdict}, and was ${old.verdict}`,
    !hasSameResult && `its result was ${old.result}`,
    hasSameResult && contentOf(rule.actions) !== contentOf(old.actions) && "what it emits has changed",
    rule.complexity !== old.complexity && `its complexity is ${rule.complexity}, and was ${old.complexity}`,
    passedBy && `it now comes after rule ${passedBy.index}`,
    checksOf(rule) !== checksOf(old) && "its conditions have changed",
    rule.llc && old.llc && rule.llc.outcome !== old.llc.outcome && `llc's outcome was '${old.llc.outcome}'`,
    rule.run && old.run && rule.run !== old.run && `it was ${old.run} when run`,
  ];
  return changes.filter(Boolean).join("; ") || undefined;
}

export interface Changes {
  /** Each has its `change`. */
  readonly rules: readonly ListedRule[];
  readonly removed: readonly ListedRule[];
  /** Those that were not skipped before. */
  readonly skipped: readonly SkippedPattern[];
  /** The earlier form of any of today's rules. */
  readonly before: ReadonlyMap<ListedRule, ListedRule>;
}

export function changesSince(
  baseline: Baseline,
  rules: readonly ListedRule[],
  skipped: readonly SkippedPattern[],
): Changes {
  const [before, stillSkipped] = [pair(baseline.rules, rules), pair(baseline.skipped, skipped)];
  const [kept, behind] = [new Set(before.values()), overtaken(rules, before)];
  return {
    rules: rules
      .map((rule) => ({ ...rule, change: changeOf(rule, before.get(rule), behind.get(rule)) }))
      .filter(({ change }) => change),
    removed: baseline.rules.filter((rule) => !kept.has(rule)),
    skipped: skipped.filter((pattern) => !stillSkipped.has(pattern)),
    before,
  };
}
