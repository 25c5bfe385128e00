// Why a function of a generated test must keep the checks that it has.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { Permissions } from "../proposal.ts";
import { companionPrefixes } from "./forbidden.ts";
import { prefixesOfAll } from "./format.ts";
import { checksAmong, isReplaceable, type OldCheck } from "./old-checks.ts";
import { type RunOutput, runsWith } from "./prefixes.ts";
import type { FunctionPlan } from "./rewrite.ts";
import type { FileCheckCall } from "./run-lines.ts";
import type { FunctionSection } from "./sections.ts";

export interface Guard extends Permissions {
  readonly runs: readonly RunOutput[];
  readonly otherCalls: readonly FileCheckCall[];
  readonly wasGenerated: boolean;
}

export interface FunctionChange {
  readonly section: FunctionSection;
  readonly old: readonly OldCheck[];
  readonly plan: FunctionPlan;
}

/** The hand-written checks that the change would delete, or would move to the other side of generated ones. */
export function checksAtRisk({ section, old, plan }: FunctionChange, guard: Guard): OldCheck[] {
  const { lines, checksAt } = section;
  const places = old.filter(isReplaceable).map(({ line }) => line.range.start);
  const newPlace = (lines.at(checksAt)?.range.start ?? Infinity) - 1;
  const [first, last] = [Math.min(places.at(0) ?? newPlace, newPlace), Math.max(places.at(-1) ?? newPlace, newPlace)];
  const moves = ({ line }: OldCheck): boolean => line.range.start > first && line.range.start < last;
  const companions = companionPrefixes(guard.otherCalls, prefixesOfAll(guard.runs));
  return [
    ...plan.handWritten(old).filter((check) => isReplaceable(check) || moves(check)),
    ...checksAmong(lines, companions).filter(moves),
  ];
}

function losses(change: FunctionChange, guard: Guard): Diagnostic[] {
  const { name, nameLine } = change.section;
  const stays = `so the checks of '${name}' stay as they are (--drop-hand-written replaces them)`;
  const [first, ...more] = checksAtRisk(change, guard).map(({ line }) => line.range);
  const notes = more.map((range): Diagnostic => ({ severity: "note", message: "and so is this one", range }));
  const own: Diagnostic[] = first
    ? [{ severity: "warning", message: `this check is hand-written, ${stays}`, range: first, notes }]
    : [];
  const abandoned = change.old.find(
    (check) =>
      isReplaceable(check) &&
      guard.otherCalls.some(({ prefixes }) => prefixes.includes(check.prefix)) &&
      !change.plan.blocks.has(check.prefix),
  );
  if (!abandoned) return own;
  const message = `a RUN line that is not of the form 'llc … | FileCheck …' would lose its ${abandoned.prefix} lines, ${stays}`;
  return [...own, { severity: "warning", message, range: nameLine.range }];
}

export function noInstruction(name: string, isFiltered: boolean): string {
  return isFiltered ? `no instruction of '${name}' passes the filters` : `llc now prints no instruction for '${name}'`;
}

function regression({ old, plan }: FunctionChange, { runs }: Guard): string | undefined {
  for (const [prefix, block] of plan.blocks) {
    const related = prefixesOfAll(runsWith(prefix, runs));
    const before = old.flatMap((check) => (related.has(check.prefix) && isReplaceable(check) ? check.pattern : []));
    const reason = before.length > 0 ? block.regression(before) : undefined;
    if (reason !== undefined) return reason;
  }
  return undefined;
}

export function obstacles(change: FunctionChange, guard: Guard): Diagnostic[] {
  if (!guard.wasGenerated) return [];
  const found = guard["drop-hand-written"] ? [] : losses(change, guard);
  const reason = guard["accept-regressions"] ? undefined : regression(change, guard);
  if (reason === undefined) return found;
  const message = `${reason}, so its checks stay as they are (--accept-regressions replaces them)`;
  return [...found, { severity: "warning", message, range: change.section.nameLine.range }];
}
