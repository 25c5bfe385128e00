// What `mirlit rules` shows, whatever the format.

import { relative, sep } from "node:path";
import type { MissingCode } from "../../instruction-select/target-code.ts";
import { GROUPS, type Group, VERDICTS, type Verdict } from "../../instruction-select-testgen/findings.ts";
import type { Discrepancy, Rule, SkippedPattern } from "../../rules/rule.ts";
import type { RunWitness } from "../../semantics/verdict.ts";
import type { Release } from "../../target/releases.ts";
import { LLC_OUTCOMES, type LlcFinding } from "./llc-check.ts";
import { type MissingHook, missingHooks } from "./missing-hooks.ts";

export const RUN_OUTCOMES = ["right", "wrong", "not run"] as const;

export interface WrongResult extends RunWitness {
  /** Whose selection was run. */
  readonly selector: "llc" | "mirlit";
  readonly test: string;
  /** The text of a lit test that shows it, and that test's path. */
  readonly source: string;
  readonly reproducer?: string;
}

export interface RunFinding {
  readonly run: (typeof RUN_OUTCOMES)[number];
  /** Why it was not run. */
  readonly runReason?: string;
  readonly wrong?: WrongResult;
}

export interface ListedRule extends Rule, Partial<RunFinding> {
  readonly verdict: Verdict;
  readonly group: Group;
  /** Absent for a covered rule. */
  readonly reason?: string;
  /** The earlier rules that take, or may take, what it matches. */
  readonly hiddenBy?: readonly Pick<Rule, "index" | "id" | "file" | "line">[];
  /** The name of its test, if it has one. */
  readonly test?: string;
  readonly testFeatures?: string;
  readonly testBody?: string;
  readonly llc?: LlcFinding;
  /** With `--baseline`. */
  readonly change?: string;
  /** With `--coverage`: the tests that reach it. */
  readonly reachedBy?: readonly string[];
  /** What keeps the built-in selector from running the rule. Empty if nothing does. */
  readonly unavailable: readonly MissingCode[];
}

export interface Listing {
  readonly target: string;
  readonly triple: string;
  readonly release: Release;
  /** As on the command line. Absent if there are none. */
  readonly filters?: string;
  /** Counts what the filters leave. */
  readonly summary: Summary;
  readonly rules: readonly ListedRule[];
  /** With `--baseline`, as it has them. */
  readonly removed?: readonly ListedRule[];
  readonly skipped: readonly SkippedPattern[];
  readonly discrepancies?: readonly Discrepancy[];
}

export interface Summary {
  readonly rules: number;
  readonly skipped: number;
  /** By cause, the largest first. */
  readonly skippedFor: readonly { readonly cause: string; readonly patterns: number }[];
  readonly unavailable: number;
  readonly missingHooks: readonly MissingHook[];
  /** With `--coverage`. */
  readonly reached?: number;
  /** Rules with no feature condition that cannot be evaluated. */
  readonly withKnownFeatures: number;
  readonly verdicts: Readonly<Record<Verdict, number>>;
  readonly groups: Readonly<Record<Group, number>>;
  readonly llc?: Readonly<Record<LlcFinding["outcome"], number>>;
  readonly pipeline?: Readonly<Record<string, number>>;
  readonly run?: Readonly<Record<RunFinding["run"], number>>;
  /** Of all llvm-tblgen's rules, whatever the filters. */
  readonly tblgen?: Readonly<Record<Discrepancy["kind"], number>>;
}

/** The opcodes of the matched instructions, root first. */
export function matchedOpcodes({ instructions }: Rule): string[] {
  return instructions.map(({ opcodes }) => opcodes[0]);
}

/** As label and text, in the order shown. */
export function wrongFields({
  selector,
  test,
  input,
  what,
  expected,
  actual,
  assembly,
  reproducer,
}: WrongResult): [string, string][] {
  return [
    ["selected by", `${selector}, for ${test}`],
    ["input", input],
    ["expected", `${what} is ${expected}`],
    ["actual", `${what} is ${actual}`],
    ["assembly", assembly],
    ["reproducer", reproducer ?? ""],
  ];
}

export function shortPath(path: string, cwd: string): string {
  return path.startsWith(cwd + sep) ? relative(cwd, path) : path;
}

/** Rounded down to a tenth, so that only all of them make 100. */
export function percent(part: number, whole: number): number {
  return Math.floor((1000 * part) / Math.max(whole, 1)) / 10;
}

/** A reason names the one predicate, node or pattern at fault, so equal reasons have one fix. */
function causesOf(skipped: readonly SkippedPattern[]): Summary["skippedFor"] {
  const counts = new Map<string, number>();
  for (const { reason } of skipped) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return Array.from(counts, ([cause, patterns]) => ({ cause, patterns })).sort((a, b) => b.patterns - a.patterns);
}

export function summarize(
  rules: readonly ListedRule[],
  skipped: readonly SkippedPattern[],
  discrepancies?: readonly Discrepancy[],
): Summary {
  const unlike = (kind: Discrepancy["kind"]): number => discrepancies!.filter((each) => each.kind === kind).length;
  const count = (holds: (rule: ListedRule) => boolean): number => rules.filter(holds).length;
  const counts = <Key extends string>(keys: readonly Key[], of: (rule: ListedRule) => unknown): Record<Key, number> =>
    Object.fromEntries(keys.map((key) => [key, count((rule) => of(rule) === key)])) as Record<Key, number>;
  const fates = [...new Set(rules.flatMap(({ llc }) => llc?.pipeline ?? []))].sort();
  return {
    rules: rules.length,
    skipped: skipped.length,
    skippedFor: causesOf(skipped),
    missingHooks: missingHooks(rules),
    reached: rules.some(({ reachedBy }) => reachedBy) ? count(({ reachedBy }) => reachedBy!.length > 0) : undefined,
    unavailable: count(({ unavailable }) => unavailable.length > 0),
    withKnownFeatures: count(({ unavailable }) => unavailable.every(({ kind }) => kind !== "feature")),
    verdicts: counts(VERDICTS, ({ verdict }) => verdict),
    groups: counts(Object.keys(GROUPS) as Group[], ({ group }) => group),
    pipeline: fates.length > 0 ? counts(fates, ({ llc }) => llc?.pipeline) : undefined,
    llc: rules.some(({ llc }) => llc) ? counts(LLC_OUTCOMES, ({ llc }) => llc?.outcome) : undefined,
    run: rules.some(({ run }) => run) ? counts(RUN_OUTCOMES, ({ run }) => run) : undefined,
    tblgen: discrepancies && { lacking: unlike("lacking"), different: unlike("different") },
  };
}
