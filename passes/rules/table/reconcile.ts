// Holds imported rules against a match table. The table decides which rules there are, their order and their IDs.
import { addTo } from "../../../support/maps.ts";
import type { Discrepancy, Rule, RuleSet, SkippedPattern } from "../rule.ts";
import type { TableRule } from "./read.ts";
import { stepsOf } from "./steps.ts";

interface Candidate {
  readonly rule: Rule;
  readonly steps: readonly string[];
}

/**
 * Without what has no effect, and differs between releases: the order of checks and of new registers, and whether the
 * result of an IMPLICIT_DEF is marked as one. mirlit also numbers anonymous records in its own way.
 */
function essenceOf(steps: readonly string[]): string[] {
  const plain = steps.map((step, index) => {
    const isUndefined = /^BuildMI \d+ IMPLICIT_DEF$/.test(steps[index - 1] ?? "");
    return isUndefined ? step.replace(/ Define$/, " 0") : step.replace(/anonymous_\d+/g, "anonymous");
  });
  const isUnordered = (step: string): boolean => /^(Check|Record|MakeTempReg)/.test(step);
  return [...plain.filter(isUnordered).sort(), ...plain.filter((step) => !isUnordered(step))];
}

/** The opcodes that are matched and built. */
function outlineOf(steps: readonly string[]): string {
  const named = steps.filter((step) => /^(CheckOpcode|CheckIntrinsicID|BuildMI|MutateOpcode)/.test(step));
  return named.map((step) => step.slice(step.lastIndexOf(" ") + 1)).join(" ");
}

/** The index of the first step that differs, or -1. */
function firstDifference(ours: readonly string[], theirs: readonly string[]): number {
  for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
    const [step = "", other = ""] = [ours.at(index), theirs.at(index)];
    const at = step.indexOf(" #");
    if (at < 0 ? step !== other : !other.startsWith(step.slice(0, at + 1))) return index;
  }
  return -1;
}

/** Gives each rule of the table that has no partner yet the first of `rules` that suits, or the one with its ID. */
function pairUp(
  partners: Map<TableRule, Candidate>,
  table: readonly TableRule[],
  rules: readonly Rule[],
  suits: (candidate: Candidate, entry: TableRule) => boolean,
): void {
  const taken = new Set(Array.from(partners.values(), ({ rule }) => identityOf(rule)));
  const byOutline = new Map<string, Candidate[]>();
  for (const rule of rules.filter((each) => !taken.has(identityOf(each)))) {
    const steps = essenceOf(stepsOf(rule));
    addTo(byOutline, outlineOf(steps), { rule, steps });
  }
  for (const entry of table.filter((each) => !partners.has(each))) {
    const group = byOutline.get(outlineOf(entry.steps)) ?? [];
    const found =
      group.find((each) => each.rule.id === entry.id && suits(each, entry)) ?? group.find((each) => suits(each, entry));
    if (found) partners.set(entry, ...(group.splice(group.indexOf(found), 1) as [Candidate]));
  }
}

/** The same for a pattern whichever release's emitter it is imported for. */
function identityOf({ record, source, hardwareMode }: SkippedPattern | Rule): string {
  return `${record} ${hardwareMode} ${source}`;
}

function discrepancyOf(entry: TableRule, partner: Candidate | undefined, skipped?: SkippedPattern): Discrepancy[] {
  const { id, pattern } = entry;
  if (!partner) {
    const reason = skipped ? `mirlit skips the pattern: ${skipped.reason}` : "mirlit finds no such pattern";
    return [{ kind: "lacking", id, pattern, reason, file: skipped?.file, line: skipped?.line }];
  }
  const at = firstDifference(partner.steps, entry.steps);
  if (at < 0) return [];
  const [ours, theirs] = [partner.steps, entry.steps].map((steps) => (steps[at] ? `'${steps[at]}'` : "nothing more"));
  const reason = `llvm-tblgen has ${theirs} where mirlit has ${ours}`;
  return [{ kind: "different", id, pattern, reason, file: partner.rule.file, line: partner.rule.line }];
}

/**
 * `alternatives` imports the same patterns as other releases would. A fork, or a tree from between two releases, has
 * some of their rules. It is asked only while rules are lacking.
 */
export function reconcile(ours: RuleSet, read: readonly TableRule[], alternatives: Iterable<() => RuleSet>): RuleSet {
  const table = read.map((entry) => ({ ...entry, steps: essenceOf(entry.steps) }));
  const partners = new Map<TableRule, Candidate>();
  const isSame = ({ steps }: Candidate, entry: TableRule): boolean => firstDifference(steps, entry.steps) < 0;
  pairUp(partners, table, ours.rules, isSame);
  const idsAgree = [...partners].every(([entry, { rule }]) => entry.id === rule.id);
  for (const alternative of alternatives)
    if (partners.size < table.length) pairUp(partners, table, alternative().rules, isSame);
  if (partners.size < table.length)
    pairUp(partners, table, ours.rules, ({ rule }, { id }) => !idsAgree || rule.id === id);

  const paired = table.filter((entry) => partners.has(entry));
  const rules = paired.map((entry, index) => ({ ...partners.get(entry)!.rule, id: entry.id, index }));
  const [used, kept] = [new Set(Array.from(partners.values(), ({ rule }) => rule)), new Set(rules.map(identityOf))];
  const dropped = ours.rules.filter((rule) => !used.has(rule) && !kept.has(identityOf(rule))).map(asSkipped);
  const skipped = [...ours.skipped.filter((each) => !kept.has(identityOf(each))), ...dropped];
  const skippedById = new Map(idsAgree ? ours.skipped.map((each) => [each.id, each]) : []);
  return {
    rules,
    skipped: idsAgree ? skipped : skipped.map((each) => ({ ...each, id: undefined })),
    discrepancies: table.flatMap((entry) => discrepancyOf(entry, partners.get(entry), skippedById.get(entry.id))),
  };
}

function asSkipped(rule: Rule): SkippedPattern {
  const { id, record, file, line, instantiatedAt, source, result, features, hardwareMode, instructions } = rule;
  const origin = { id, record, file, line, instantiatedAt, source, result, features, hardwareMode };
  return {
    ...origin,
    reason: "llvm-tblgen does not import it",
    opcodes: instructions.map(({ opcodes }) => opcodes[0]),
  };
}
