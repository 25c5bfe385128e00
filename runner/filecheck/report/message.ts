// One message in LLVM's form. Unlike support/diagnostics.ts this counts bytes, and knows LLVM's colours.
import type { SourceFile, SourceRange } from "../../../support/source.ts";
import type { Problem } from "../problem.ts";
import { paint, type Style } from "./style.ts";

const LABEL_COLORS = { error: "red", note: "grey", remark: "blue" } as const;
const TAB_STOP = 8;

export type Severity = keyof typeof LABEL_COLORS;

/** Line and column, both from 1. A lone CR restarts the column but not the line. */
export function positionOf(file: SourceFile, offset: number): { line: number; column: number } {
  const { number, start } = file.lineAt(offset);
  return { line: number, column: offset - start - file.text.slice(start, offset).lastIndexOf("\r") };
}

export function formatMessage(style: Style, severity: Severity, message: string, range: SourceRange): string {
  const { file, start, end } = range;
  const { line, column } = positionOf(file, start);
  const heading =
    paint(style, "bold", `${file.name}:${line}:${column}: `) +
    paint(style, LABEL_COLORS[severity], `${severity}: `) +
    paint(style, "bold", `${message}\n`);
  const source = /^[^\n\r]*/.exec(file.text.slice(start - column + 1))?.[0] ?? "";
  const shown = widenTabs(source, source.replaceAll("\t", " "));
  // Columns mean little among multi-byte characters, so LLVM draws no caret there.
  if (/[\x80-\xff]/.test(source)) return `${heading}${shown}\n`;
  const marker = " ".repeat(column - 1) + "^".padEnd(Math.min(end - start, source.length - column + 1), "~");
  return `${heading}${shown}\n${paint(style, "green", `${widenTabs(source, marker)}\n`)}`;
}

/** Repeats each character of `row` that stands under a tab of `source` up to the next tab stop. */
function widenTabs(source: string, row: string): string {
  if (!source.includes("\t")) return row;
  let result = "";
  for (let index = 0; index < row.length; index++) {
    result += row[index].repeat(source[index] === "\t" ? TAB_STOP - (result.length % TAB_STOP) : 1);
  }
  return result;
}

export function formatProblem(style: Style, { message, range, spaced }: Problem): string {
  return range
    ? formatMessage(style, "error", message, range.file.range(range.start)) + (spaced ? "\n" : "")
    : `${message}\n`;
}
