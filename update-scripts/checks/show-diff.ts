import { type StructuredPatchHunk, structuredPatch } from "diff";
import { paintDiffLine } from "../../support/colour.ts";
import type { ToolContext } from "../../support/tool.ts";

/** Past this many edits a file shows as replaced whole, since finding the shortest diff takes quadratic time. */
const MOST_EDITS = 5000;

function replacedWhole(before: string, after: string): StructuredPatchHunk {
  const [removed, added] = [before, after].map((text) => text.replace(/\n$/, "").split("\n"));
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

/** Unified hunks for stdout, numbered as if both texts began at `firstLine`. */
export function hunks(before: string, after: string, cx: ToolContext, firstLine = 1): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS });
  return (patch?.hunks ?? [replacedWhole(before, after)])
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart + firstLine - 1},${oldLines} +${newStart + firstLine - 1},${newLines} @@`,
      ...lines,
    ])
    .map((line) => `${paintDiffLine(line, cx)}\n`)
    .join("");
}
