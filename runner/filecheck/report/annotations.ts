// Findings as the labelled markers of the input dump.

import type { Span } from "../bytes.ts";
import type { Check } from "../check.ts";
import type { Finding } from "../verify.ts";
import { intendedMatch, notesOf } from "./notes.ts";
import type { Color } from "./style.ts";

export interface Marker {
  readonly lead: string;
  readonly color: Color;
  readonly note: string;
  readonly isError: boolean;
}

export const MARKERS = {
  matched: { lead: "^", color: "green", note: "", isError: false },
  excluded: { lead: "!", color: "red", note: "error: no match expected", isError: true },
  "wrong-line": { lead: "!", color: "red", note: "error: match on wrong line", isError: true },
  discarded: { lead: "!", color: "cyan", note: "discard: overlaps earlier match", isError: false },
  absent: { lead: "X", color: "green", note: "", isError: false },
  missing: { lead: "X", color: "red", note: "error: no match found", isError: true },
  invalid: { lead: "X", color: "red", note: "error: match failed for invalid pattern", isError: true },
  fuzzy: { lead: "?", color: "magenta", note: "possible intended match", isError: true },
} as const satisfies Record<string, Marker>;

export interface Annotation extends Span {
  readonly check: Check;
  marker: Marker;
  label: string;
  /** Replaces the marker's own note. */
  readonly note: string | undefined;
}

export function annotate(findings: readonly Finding[], text: string, implicit: readonly Check[]): Annotation[] {
  const annotations: Annotation[] = [];
  for (const finding of findings) {
    const { check, start } = finding;
    const add = (marker: Marker, span: Span, note?: string): void => {
      annotations.push({ check, marker, start: span.start, end: span.end, note, label: "" });
    };

    if (finding.kind === "wrong-line" || finding.kind === "discarded") {
      // A match that was marked as good turns out not to be.
      const marker = MARKERS[finding.kind];
      let index = annotations.length - 1;
      if (annotations[index]?.check !== check) add(marker, finding);
      for (; annotations[index]?.check === check && annotations[index].marker !== marker; index--) {
        annotations[index].marker = marker;
      }
      continue;
    }

    const marker = markerOf(finding);
    add(marker, finding);
    if (finding.kind === "not-found")
      for (const { message } of finding.problems) add(marker, { start, end: start }, message);
    for (const note of notesOf(finding)) add(marker, note, note.text);
    const intended = intendedMatch(finding, text);
    if (intended !== undefined) add(MARKERS.fuzzy, { start: intended, end: intended });
  }
  addLabels(annotations, implicit);
  return annotations;
}

function markerOf(finding: Finding & { kind: "found" | "not-found" }): Marker {
  const isExcluded = finding.check.directive.kind === "not";
  if (finding.kind === "found") return isExcluded ? MARKERS.excluded : MARKERS.matched;
  if (finding.problems.length > 0) return MARKERS.invalid;
  return isExcluded ? MARKERS.absent : MARKERS.missing;
}

function addLabels(annotations: readonly Annotation[], implicit: readonly Check[]): void {
  const byCheck = new Map<Check, Annotation[]>();
  for (const annotation of annotations) {
    const siblings = byCheck.get(annotation.check) ?? [];
    siblings.push(annotation);
    byCheck.set(annotation.check, siblings);
  }
  for (const [check, siblings] of byCheck) {
    const { kind, count } = check.directive;
    const place = implicit.includes(check)
      ? `imp${implicit.indexOf(check) + 1}`
      : check.file.lineAt(check.start).number;
    siblings.forEach((annotation, index) => {
      annotation.label = `${count > 1 ? "count" : kind}:${place}${siblings.length > 1 ? `'${index}` : ""}`;
    });
  }
}
