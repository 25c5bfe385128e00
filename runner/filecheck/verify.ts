// Runs the checks over the input. It prints nothing: what it finds is data for report/.
import { suiteHas } from "../release.ts";
import type { Span } from "./bytes.ts";
import { type Check, isSubstitution } from "./check.ts";
import type { CheckFile } from "./check-file.ts";
import type { Matcher } from "./matcher.ts";
import { textOf } from "./numeric.ts";
import type { Options } from "./options.ts";
import type { Problem } from "./problem.ts";

export interface SubstitutedValue {
  readonly written: string;
  readonly value: string;
}

interface Attempt extends Span {
  readonly check: Check;
  /** Which of a -COUNT's matches this is, from 1. */
  readonly repetition: number;
  readonly values: readonly SubstitutedValue[];
}

export type Finding =
  | (Attempt & { readonly kind: "found"; readonly captures: readonly Span[] })
  /** The span is the one searched. */
  | (Attempt & { readonly kind: "not-found"; readonly problems: readonly Problem[] })
  | (Span & { readonly kind: "wrong-line"; readonly check: Check; readonly previousEnd: number })
  /** The span is the earlier match that the last one overlaps. */
  | (Span & { readonly kind: "discarded"; readonly check: Check });

/** Where matching stopped in a block between labels. */
export interface Stop {
  /** The failed check and the rest of its block. */
  readonly checks: readonly Check[];
  /** The input that was left for them. */
  readonly rest: Span;
  readonly failed: Check;
}

export function isFailure(finding: Finding): boolean {
  const isExcluded = finding.check.directive.kind === "not";
  if (finding.kind === "found") return isExcluded;
  if (finding.kind === "not-found") return !isExcluded || finding.problems.length > 0;
  return finding.kind === "wrong-line";
}

/** Counts up to 2. A lone CR is a line break, and so is a CR and an LF in either order. */
export function lineBreaksBetween(text: string, start: number, end: number): { count: number; firstEnd: number } {
  let count = 0;
  let firstEnd = start;
  for (let at = start; at < end && count < 2; at++) {
    const code = text.charCodeAt(at);
    if (code !== 0x0a && code !== 0x0d) continue;
    if (at + 1 < end && text.charCodeAt(at + 1) === 0x0a + 0x0d - code) at++;
    if (count++ === 0) firstEnd = at + 1;
  }
  return { count, firstEnd };
}

export function isOnRightLine(check: Check, text: string, previousEnd: number, start: number): boolean {
  const { kind } = check.directive;
  if (kind !== "next" && kind !== "empty" && kind !== "same") return true;
  return lineBreaksBetween(text, previousEnd, start).count === (kind === "same" ? 0 : 1);
}

const FAILED = -1;

/** `onStop` runs while the variables still have the values that they had at the failure. */
export function verify(
  checks: Pick<CheckFile, "take" | "nextLabel">,
  matcher: Matcher,
  options: Options,
  onStop: (stop: Stop) => void,
): Finding[] {
  const { verbosity } = options;
  const { text } = matcher;
  const findings: Finding[] = [];

  function attempt(check: Check, { start, end }: Span, repetition: number): Attempt {
    const values = check.pattern.parts.filter(isSubstitution).flatMap((part) => {
      const value = matcher.valueOf(part);
      return value === undefined ? [] : [{ written: textOf(part), value }];
    });
    return { check, start, end, repetition, values };
  }

  function recordMatch(check: Check, match: Span, repetition = 1): void {
    findings.push({ kind: "found", ...attempt(check, match, repetition), captures: matcher.capturesOf(check) });
  }

  function recordMiss(check: Check, start: number, end: number, repetition = 1): void {
    const problems = matcher.problemsOf(check);
    findings.push({ kind: "not-found", ...attempt(check, { start, end }, repetition), problems });
  }

  /** From the first of a check's matches to the end of its last. */
  function findAll(check: Check, from: number, to: number): Span | undefined {
    const { count } = check.directive;
    let span: Span | undefined;
    for (let repetition = 1, start = from; ; repetition++, start = span.end) {
      const match = matcher.find(check, start, to);
      if (!match) {
        recordMiss(check, start, to, repetition);
        return undefined;
      }
      const isRecorded = verbosity > 0 && (verbosity === 2 || check.directive.kind !== "eof");
      if (isRecorded) recordMatch(check, match, repetition);
      span = span ? { start: span.start, end: match.end } : match;
      if (repetition === count) return span;
      // An empty match that defines nothing would be found again and again.
      if (!isRecorded && match.end === start && check.pattern.definitions.length === 0) return span;
    }
  }

  function checkNot(excluded: readonly Check[], from: number, to: number): boolean {
    let holds = true;
    for (const check of excluded) {
      const match = matcher.find(check, from, to);
      const fails = match !== undefined || matcher.problemsOf(check).length > 0;
      if (match) recordMatch(check, match);
      else if (fails || verbosity === 2) recordMiss(check, from, to);
      holds &&= !fails;
    }
    return holds;
  }

  /** Adds a match of the -DAG check to `taken`, which is in order and free of overlaps. */
  function matchDag(check: Check, taken: Span[], from: number, to: number): boolean {
    for (let start = from, index = 0; ; index++) {
      const match = matcher.find(check, start, to);
      if (!match) {
        recordMiss(check, start, to);
        return false;
      }
      if (verbosity === 2) recordMatch(check, match);
      index = firstEndingAfter(taken, index, match.start);
      const overlapped = taken.at(index);
      if (options.allowDagOverlap) {
        const whole = taken.at(0) ?? match;
        taken[0] = { start: Math.min(whole.start, match.start), end: Math.max(whole.end, match.end) };
      } else if (overlapped && overlapped.start < match.end) {
        if (verbosity === 2) findings.push({ kind: "discarded", check, start: overlapped.start, end: overlapped.end });
        start = overlapped.end;
        continue;
      } else {
        taken.splice(index, 0, match);
      }
      if (verbosity === 1) recordMatch(check, match);
      return true;
    }
  }

  /** Returns where the check's match ends. */
  function runOrdered(check: Check, from: number, to: number, excluded?: readonly Check[]): number {
    const span = findAll(check, from, to);
    if (!span) return FAILED;
    if (isOnRightLine(check, text, from, span.start)) {
      return !excluded || checkNot(excluded, from, span.start) ? span.end : FAILED;
    }
    findings.push({ kind: "wrong-line", check, start: span.start, end: span.end, previousEnd: from });
    return FAILED;
  }

  function runWithUnordered(check: Check, from: number, to: number): number {
    const { before } = check;
    let at = from;
    let excluded: Check[] = [];
    for (let index = 0; index < before.length; ) {
      if (before[index].directive.kind === "not") {
        excluded.push(before[index++]);
        continue;
      }
      const taken: Span[] = [];
      for (; before.at(index)?.directive.kind === "dag"; index++) {
        if (!matchDag(before[index], taken, at, to)) return FAILED;
      }
      if (!checkNot(excluded, at, taken[0].start)) return FAILED;
      excluded = [];
      at = taken[taken.length - 1].end;
    }
    return runOrdered(check, at, to, excluded);
  }

  function giveUp(check: Check, label: Check | undefined, rest: Span): void {
    const left = [check];
    for (let more; left[left.length - 1] !== label && (more = checks.take()); ) left.push(more);
    onStop({ checks: left, rest, failed: (findings.findLast(isFailure) as Finding).check });
  }

  function runBlock(label: Check | undefined, from: number, to: number): void {
    for (let start = from, check = checks.take(); check; check = check === label ? undefined : checks.take()) {
      const end = check.before.length > 0 ? runWithUnordered(check, start, to) : runOrdered(check, start, to);
      if (end === FAILED) return giveUp(check, label, { start, end: to });
      start = end;
    }
  }

  // Each label is found first, and ends the block of checks that come before it.
  for (let blockStart = 0, isFirst = true; ; isFirst = false) {
    const label = checks.nextLabel();
    const blockEnd = label ? findAll(label, blockStart, text.length)?.end : text.length;
    if (blockEnd === undefined) break;
    if (!isFirst && options.scopesVariables)
      matcher.variables.forgetLocals(suiteHas(options.release, "numbersAlwaysScoped"));
    runBlock(label, blockStart, blockEnd);
    if (!label) break;
    blockStart = blockEnd;
  }
  return findings;
}

function firstEndingAfter(spans: readonly Span[], from: number, offset: number): number {
  let low = from;
  for (let high = spans.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
