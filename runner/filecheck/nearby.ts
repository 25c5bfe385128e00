// Most checks match a few bytes past the previous match, and need no backtracking: `%[0-9]+` stops at the colon that
// follows it. Trying that first spares them the set-up of a full search.
import type { Slots } from "../../support/regex/automaton.ts";
import { type ByteSet, LINE_FEED } from "../../support/regex/tree.ts";
import type { Check, Substitution } from "./check.ts";

interface Values {
  valueOf(part: Substitution): string | undefined;
}

const MAX_ATTEMPTS = 12;
const MISMATCH = -1;
const UNDECIDED = -2;

/** The match that a full search would find, written into `slots`. Undefined if only a full search can tell. */
export function matchNearby(check: Check, text: string, values: Values, slots: number[]): Slots | undefined {
  const opening = openingText(check, values);
  if (!opening) return undefined;
  for (let attempt = 0, start = -1; attempt < MAX_ATTEMPTS; attempt++) {
    start = text.indexOf(opening, start + 1);
    if (start < 0) return undefined;
    const end = greedyEnd(check, text, start, values, slots);
    if (end === UNDECIDED) return undefined;
    if (end === MISMATCH) continue;
    slots[0] = start;
    slots[1] = end;
    return slots;
  }
  return undefined;
}

/** Text that every match starts with. */
function openingText(check: Check, values: Values): string | undefined {
  const { parts } = check.pattern;
  if (parts.length === 0) return undefined;
  const part = parts[parts[0].kind === "save" ? 1 : 0];
  if (part.kind === "string" || part.kind === "number") return values.valueOf(part);
  const first = part.kind === "regex" ? part.steps.at(0) : part;
  return first?.kind === "text" ? first.text : undefined;
}

/** Where the match from `start` ends if each run takes all it can. UNDECIDED where taking less might do too. */
function greedyEnd(check: Check, text: string, start: number, values: Values, slots: number[]): number {
  const { parts } = check.pattern;
  let at = start;
  /** The bytes that the run just before `at` could give back. */
  let returnable: ByteSet | undefined;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (part.kind === "save") {
      slots[part.slot] = at;
      continue;
    }
    const steps = part.kind === "regex" ? part.steps : undefined;
    if (steps?.length === 0) return UNDECIDED;
    for (let inner = 0; inner < (steps ? steps.length : 1); inner++) {
      const step = steps ? steps[inner] : part;
      if (step.kind === "text" || step.kind === "string" || step.kind === "number") {
        const wanted = step.kind === "text" ? step.text : values.valueOf(step);
        if (!wanted || returnable?.[wanted.charCodeAt(0)]) return UNDECIDED;
        // Quicker than startsWith, which goes byte by byte.
        if (text.slice(at, at + wanted.length) !== wanted) return MISMATCH;
        at += wanted.length;
        returnable = undefined;
      } else if (step.kind === "run" && !returnable) {
        const from = at;
        while (at < text.length && at - from < step.max && step.set[text.charCodeAt(at)] === 1) at++;
        if (at - from < step.min) return MISMATCH;
        if (at - from > step.min) returnable = step.set;
      } else if (step.kind === "anchor" && step.anchor === "line-end" && !returnable?.[LINE_FEED]) {
        if (at < text.length && text.charCodeAt(at) !== LINE_FEED) return MISMATCH;
        returnable = undefined;
      } else {
        return UNDECIDED;
      }
    }
  }
  return at;
}
