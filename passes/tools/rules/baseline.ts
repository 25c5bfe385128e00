// `mirlit rules --baseline`: pairs today's rules with those of an earlier report, by content.
import { InputError } from "../../../support/diagnostics.ts";
import { readSource } from "../../../support/files.ts";
import { addTo } from "../../../support/maps.ts";
import type { PatternOrigin, SkippedPattern } from "../../rules/rule.ts";
import type { ListedRule, Listing } from "./listing.ts";

type Origin = Pick<PatternOrigin, "source" | "result" | "features">;
export type Baseline = Pick<Listing, "rules" | "skipped">;

export function readBaseline(path: string, cwd: string): Baseline {
  const file = readSource(path, cwd);
  const refusal = (why: string): InputError => new InputError(`--baseline: ${why}`, file.range(0));
  let listing: Partial<Listing> | null;
  try {
    listing = JSON.parse(file.text) as Partial<Listing> | null;
  } catch (error) {
    throw refusal(`this is not JSON: ${(error as Error).message}`);
  }
  const { rules, skipped, summary } = listing ?? {};
  const isOrigin = (each: Partial<Origin> | null): boolean =>
    typeof each?.source === "string" && typeof each.result === "string" && Array.isArray(each.features);
  if (!Array.isArray(rules) || !Array.isArray(skipped) || ![...rules, ...skipped].every(isOrigin))
    throw refusal("this is no report of 'mirlit rules --format=json'");
  if (summary?.rules !== rules.length)
    throw refusal("this report lists only some of its rules; make it without --show");
  return { rules, skipped };
}

/** Anonymous records are numbered through the whole target. */
const plain = (text: string): string => text.replace(/\banonymous_\d+/g, "anonymous");
const conditionsOf = ({ features }: Origin): string => features.map(({ name }) => plain(name)).join();

/** From the closest likeness to the loosest. */
const KEYS: readonly ((origin: Origin) => unknown[])[] = [
  (each) => [plain(each.source), conditionsOf(each), plain(each.result)],
  (each) => [plain(each.source), plain(each.result)],
  (each) => [plain(each.source), conditionsOf(each)],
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

/** The code of a predicate is not in a pattern's text. */
function checksOf({ instructions, features }: ListedRule): string {
  const kept = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "" ? plain(value) : value;
  return JSON.stringify([instructions, features.map(({ code }) => code)], kept);
}

function changeOf(rule: ListedRule, old: ListedRule | undefined): string | undefined {
  if (!old) return "added";
  const changes = [
    rule.verdict !== old.verdict && `newly ${rule.verdict}, and was ${old.verdict}`,
    plain(rule.result) !== plain(old.result) && `its result was ${old.result}`,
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
  const kept = new Set(before.values());
  return {
    rules: rules.map((rule) => ({ ...rule, change: changeOf(rule, before.get(rule)) })).filter(({ change }) => change),
    removed: baseline.rules.filter((rule) => !kept.has(rule)),
    skipped: skipped.filter((pattern) => !stillSkipped.has(pattern)),
    before,
  };
}
