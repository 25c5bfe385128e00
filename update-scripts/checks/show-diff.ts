import { structuredPatch } from "diff";

/** Past this many edits a file shows as replaced whole, since finding the shortest diff takes quadratic time. */
const MOST_EDITS = 5000;

const COLOURS: Readonly<Record<string, number>> = { "+": 32, "-": 31, "@": 36 };

/** Unified hunks, numbered as if both texts began at `firstLine`. */
export function hunks(before: string, after: string, { firstLine = 1, colour = false } = {}): string {
  const marked = (text: string, mark: string): string[] =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => mark + line);
  const whole = (): { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] } => {
    const [removed, added] = [marked(before, "-"), marked(after, "+")];
    return {
      oldStart: 1,
      oldLines: removed.length,
      newStart: 1,
      newLines: added.length,
      lines: [...removed, ...added],
    };
  };
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MOST_EDITS });
  return (patch?.hunks ?? [whole()])
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart + firstLine - 1},${oldLines} +${newStart + firstLine - 1},${newLines} @@`,
      ...lines,
    ])
    .map((line) => (colour && line[0] in COLOURS ? `\x1b[${COLOURS[line[0]]}m${line}\x1b[0m\n` : `${line}\n`))
    .join("");
}
