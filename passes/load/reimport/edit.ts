// What changed in one file, line by line.
import { diffArrays } from "diff";
import { lastAtMost } from "../../../support/search.ts";
import { MAX_EDITED_LINES } from "../limits.ts";
import type { LineMoves } from "./amendment.ts";

/** These change what other lines mean, or use them without naming them. */
const FAR_REACHING = /\/\*|\*\/|#(ifn?def|else|endif|define)|\binclude\b|!instances/;

export interface Edit {
  readonly addedText: string;
  readonly lineMoves: LineMoves;
  /** Where a piece of the old text starts now, unless an edit touched its lines. */
  startNow(start: number, end: number): number | undefined;
}

/** Gives `undefined` if the edit is large, or may reach beyond its lines. */
export function editBetween(before: string, after: string): Edit | undefined {
  const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
  const changes = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_EDITED_LINES });
  if (!changes) return undefined;
  const unchanged: { start: number; end: number; startNow: number }[] = [];
  const lineMoves: [number, number][] = [];
  const [old, now] = [
    { line: 1, offset: 0 },
    { line: 1, offset: 0 },
  ];
  let addedText = "";
  for (const { added, removed, value } of changes) {
    const text = value.join("");
    if (!added && !removed) {
      unchanged.push({ start: old.offset, end: old.offset + text.length, startNow: now.offset });
      lineMoves.push([old.line, now.line]);
    } else if (FAR_REACHING.test(text)) return undefined;
    if (added) addedText += `${text}\n`;
    for (const side of added ? [now] : removed ? [old] : [old, now]) {
      side.line += value.length;
      side.offset += text.length;
    }
  }
  return {
    addedText,
    lineMoves,
    startNow(start, end) {
      const piece = unchanged[lastAtMost(unchanged, start, (each) => each.start)];
      return piece && end <= piece.end ? piece.startNow + start - piece.start : undefined;
    },
  };
}
