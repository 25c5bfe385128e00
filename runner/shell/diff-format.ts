import { type StructuredPatchHunk, structuredPatch } from "diff";

/** Unrelated texts would take quadratic time. */
const MAX_EDITS = 2000;

function unifiedHunk({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string[] {
  const range = (start: number, count: number): string =>
    count === 1 ? `${start}` : `${start - Number(!count)},${count}`;
  return [`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`, ...lines];
}

function contextHunk({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string[] {
  const range = (start: number, count: number): string =>
    count > 1 ? `${start},${start + count - 1}` : `${start + count - 1}`;
  const content = lines.filter((line) => !line.startsWith("\\"));
  const signs = content.map((line) => line[0]).join("");
  const marks = signs.replace(/-+\++/g, (replaced) => "!".repeat(replaced.length));
  const side = (own: string): string[] =>
    signs.includes(own)
      ? content.flatMap((line, index) =>
          line[0] === own || line[0] === " " ? [`${marks[index]} ${line.slice(1)}`] : [],
        )
      : [];
  return [
    "***************",
    `*** ${range(oldStart, oldLines)} ****`,
    ...side("-"),
    `--- ${range(newStart, newLines)} ----`,
    ...side("+"),
  ];
}

export function formatDifference(
  [leftName, rightName]: readonly string[],
  left: string,
  right: string,
  { unified, context }: { unified: boolean; context: number },
): string {
  const patch = structuredPatch("", "", left, right, "", "", { context, maxEditLength: MAX_EDITS });
  if (!patch) return `Files ${leftName} and ${rightName} differ in more than ${MAX_EDITS} lines\n`;
  const heading = unified ? [`--- ${leftName}`, `+++ ${rightName}`] : [`*** ${leftName}`, `--- ${rightName}`];
  return `${[...heading, ...patch.hunks.flatMap(unified ? unifiedHunk : contextHunk)].join("\n")}\n`;
}
