// LLVM gives a block up at its first failure. This reads on, so that one run shows the other lines to fix.
// It blames a check only if the check matches nowhere, or if the lines before it show where it has to match.
import { lineEnd } from "./bytes.ts";
import type { Check } from "./check.ts";
import type { Matcher } from "./matcher.ts";
import { CheckError } from "./problem.ts";
import { isOnRightLine, type Stop } from "./verify.ts";

export interface LaterMismatch {
  readonly check: Check;
  /** An offset in the line that the check should have matched, if that is known. */
  readonly at: number | undefined;
}

/** Changes no variable, and no verdict: LLVM never runs these checks. */
export function findLaterMismatches(stop: Stop, matcher: Matcher, limit: number): LaterMismatch[] {
  const sequence = stop.checks.flatMap((check) => [...check.before, check]);
  const restoreVariables = matcher.variables.preserve(sequence.flatMap((check) => check.pattern.definitions));
  const mismatches: LaterMismatch[] = [];
  try {
    if (limit > 0)
      for (const mismatch of readOn(stop, sequence, matcher)) if (mismatches.push(mismatch) === limit) break;
  } catch (error) {
    if (!(error instanceof CheckError)) throw error;
  }
  restoreVariables();
  return mismatches;
}

function* readOn(
  { checks, rest, failed }: Stop,
  sequence: readonly Check[],
  matcher: Matcher,
): Generator<LaterMismatch> {
  const { text, variables } = matcher;
  const endOfLine = (offset: number): number => Math.min(rest.end, lineEnd(text, offset));
  /** No later check can match before this, whatever becomes of the failed ones. */
  let earliest = rest.start;
  /** Where the last check ended, or would have if it had matched. */
  let at = rest.start;
  /** Of `at`. `counted`: found by counting lines from a sure match. `guessed`: found by searching ahead. */
  let certainty: "sure" | "counted" | "guessed" | "lost" = checks[0].before.some(isDag) ? "lost" : "sure";

  function stepOver(check: Check): void {
    for (const { name, number } of check.pattern.definitions) {
      if (number) number.value = undefined;
      else variables.strings.delete(name);
    }
    if (startsNextLine(check)) at = endOfLine(at + 1);
    const isCounted = (certainty === "sure" || certainty === "counted") && followsLine(check);
    certainty = isCounted ? "counted" : "lost";
  }

  // After a -NOT has failed, the check that it stands before may still match.
  if (failed.directive.kind !== "not") stepOver(failed);
  for (const check of sequence.slice(sequence.indexOf(failed) + 1)) {
    const { kind } = check.directive;
    if (kind === "not" || kind === "label" || kind === "eof") continue;
    if (matcher.problemsOf(check).length > 0) {
      stepOver(check);
      continue;
    }

    const near = followsLine(check) ? matcher.find(check, at, endOfLine(endOfLine(at) + 1)) : undefined;
    if (near && certainty !== "lost" && isOnRightLine(check, text, at, near.start)) {
      earliest = at = near.end;
      certainty = "sure";
      continue;
    }
    const mustBeHere = followsLine(check) && certainty === "sure";
    const anywhere = mustBeHere ? undefined : matcher.find(check, earliest, rest.end);
    if (!anywhere) {
      const isPlaced = followsLine(check) && certainty !== "lost" && certainty !== "guessed";
      yield { check, at: isPlaced ? (kind === "same" ? at : endOfLine(at) + 1) : undefined };
      stepOver(check);
    } else if (kind === "dag") {
      certainty = "lost";
    } else {
      earliest = at = anywhere.end;
      certainty = check.directive.count > 1 ? "lost" : "guessed";
    }
  }
}

function isDag(check: Check): boolean {
  return check.directive.kind === "dag";
}

export function startsNextLine({ directive }: Check): boolean {
  return directive.kind === "next" || directive.kind === "empty";
}

function followsLine(check: Check): boolean {
  return startsNextLine(check) || check.directive.kind === "same";
}
