// The details that both the messages and the dump give about a finding.

import { isBlank, type Span } from "../bytes.ts";
import { regexSource } from "../check.ts";
import type { Finding, SubstitutedValue } from "../verify.ts";

export interface Note extends Span {
  readonly text: string;
}

/** The values substituted into the pattern, then the variables that it captured. */
export function notesOf(finding: Finding & { kind: "found" | "not-found" }): Note[] {
  const { start, check } = finding;
  const values = finding.values.map((value) => ({ start, end: start, text: describeValue(value) }));
  if (finding.kind === "not-found") return values;
  const captures = finding.captures.map((span, index) => ({
    ...span,
    text: `captured var "${check.pattern.definitions[index].name}"`,
  }));
  return [...values, ...captures.sort((a, b) => a.start - b.start)];
}

function describeValue({ written, value }: SubstitutedValue): string {
  const shown = /[^ !#-~]/.test(value) ? `"${escapeBytes(value)}" (escaped value)` : `"${value}"`;
  return `with "${escapeBytes(written)}" equal to ${shown}`;
}

const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", '"': '\\"' };

function escapeBytes(text: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return text.replace(/[^ -~]|["\\]/g, (byte) => ESCAPES[byte] ?? octal(byte));
}

const FUZZY_WINDOW = 4096;
/** Scores are in hundredths of an edit, and each line skipped costs one. */
const WORST_SCORE = 5000;

/** Where the input looks most like a pattern that was not found, unless that is where the search began. */
export function intendedMatch(finding: Finding, text: string): number | undefined {
  if (finding.kind !== "not-found" || finding.check.directive.kind === "not") return undefined;
  const { fixed, parts } = finding.check.pattern;
  const offset = closest(fixed ?? regexSource(parts), text.slice(finding.start, finding.end));
  return offset > 0 ? finding.start + offset : undefined;
}

function closest(example: string, region: string): number {
  const row = new Int32Array(example.length + 1);
  // How many more of each byte the example has than the candidate. Each one that it lacks takes an edit.
  const surplus = new Int32Array(256);
  for (let at = 0; at < example.length; at++) surplus[example.charCodeAt(at)]++;
  let lacking = example.length;
  let best = { offset: 0, score: WORST_SCORE };
  let lines = 0;
  const last = Math.min(FUZZY_WINDOW, region.length);
  for (let offset = 0, end = 0; offset < last; offset++) {
    // The candidate runs to the end of its line, or to the example's length.
    end = Math.max(end, offset);
    for (; end < region.length && end - offset < example.length && region[end] !== "\n"; end++) {
      if (surplus[region.charCodeAt(end)]-- > 0) lacking--;
    }
    if (region[offset] === "\n") lines++;
    const bound = Math.ceil((best.score - lines) / 100);
    if (lacking < bound && !isBlank(region.charCodeAt(offset))) {
      const score = 100 * boundedDistance(region.slice(offset, end), example, bound, row) + lines;
      if (score < best.score) best = { offset, score };
    }
    if (offset < end && ++surplus[region.charCodeAt(offset)] > 0) lacking++;
  }
  return best.offset;
}

/** The Levenshtein distance from a text that is no longer than the example, or `bound` if it is at least that. */
function boundedDistance(text: string, example: string, bound: number, row: Int32Array): number {
  for (let j = 0; j <= example.length; j++) row[j] = j;
  for (let i = 1; i <= text.length; i++) {
    // Cells further than `bound` from the diagonal cannot be on a cheap enough path.
    const first = Math.max(1, i - bound);
    let diagonal = row[first - 1];
    let least = (row[first - 1] = first === 1 ? i : bound);
    for (let j = first; j <= Math.min(example.length, i + bound); j++) {
      const replaced = diagonal + Number(text.charCodeAt(i - 1) !== example.charCodeAt(j - 1));
      diagonal = row[j];
      row[j] = Math.min(replaced, row[j] + 1, row[j - 1] + 1);
      least = Math.min(least, row[j]);
    }
    if (least >= bound) return bound;
  }
  return Math.min(bound, row[example.length]);
}
