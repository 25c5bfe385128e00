// `--dump-input`: the input's lines, each followed by the markers that touch it.
import type { SourceFile } from "../../../support/source.ts";
import type { Options } from "../options.ts";
import { type Annotation, MARKERS } from "./annotations.ts";
import { positionOf } from "./message.ts";
import { paint, type Style } from "./style.ts";

/** The part of an annotation that lies on one line. Columns count from 1, and `to` is exclusive. */
interface Row {
  readonly annotation: Annotation;
  readonly isFirst: boolean;
  readonly from: number;
  readonly to: number;
}

const ELLIPSIS_LINES = 3;

export function formatDump(
  style: Style,
  annotations: readonly Annotation[],
  input: SourceFile,
  options: Options,
): string {
  const lines = input.text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const rows = rowsByLine(annotations, input);
  const lineCount = Math.max(lines.length, rows.length);
  const widest = annotations.reduce((most, { label }) => Math.max(most, label.length), String(lines.length).length);
  const width = Math.max(widest + 3, options.dumpLabelWidth);
  const shown = shownLines(rows, lineCount, options);

  const formatLine = (index: number): string => {
    const line = lines[index] ?? "";
    const own = rows[index] ?? [];
    const number = paint(style, "grey", `${String(index + 1).padStart(width)}: `);
    const body = options.verbosity > 0 && style.reset ? highlightUnmatched(style, line, own) : line;
    const markers = own.map((row) => paint(style, row.annotation.marker.color, formatRow(row, width, line.length)));
    return `${number}${paint(style, "bold", body.replace("\n", " "))}\n${markers.join("")}`;
  };

  const pieces = ["Input was:\n<<<<<<\n", paint(style, "bold", "")];
  for (let index = 0; index < lineCount; ) {
    let end = index;
    let height = 0;
    for (; end < lineCount && !shown[end]; end++) height += 1 + (rows[end]?.length ?? 0);
    // An ellipsis stands in only for what is longer than itself.
    if (height > ELLIPSIS_LINES) {
      pieces.push(`${paint(style, "grey", ".".padStart(width))}\n`.repeat(ELLIPSIS_LINES));
      index = end;
    }
    for (; index <= end && index < lineCount; index++) pieces.push(formatLine(index));
  }
  return `${pieces.join("")}>>>>>>\n`;
}

/** Indexed by line, from 0. */
function rowsByLine(annotations: readonly Annotation[], input: SourceFile): (Row[] | undefined)[] {
  const rows: (Row[] | undefined)[] = [];
  for (const annotation of annotations) {
    const start = positionOf(input, annotation.start);
    const end = positionOf(input, annotation.end);
    const lastLine = end.line > start.line && end.column === 1 ? end.line - 1 : end.line;
    while (rows.length < lastLine) rows.push(undefined);
    for (let line = start.line; line <= lastLine; line++) {
      const isFirst = line === start.line;
      const from = isFirst ? start.column : 1;
      const to = line === end.line ? Math.max(from + 1, end.column) : Infinity;
      (rows[line - 1] ??= []).push({ annotation, isFirst, from, to });
    }
  }
  return rows;
}

function shownLines(rows: readonly (Row[] | undefined)[], lineCount: number, options: Options): Uint8Array {
  const { dumpFilter, dumpContext } = options;
  const shown = new Uint8Array(lineCount);
  if (dumpFilter === "all") return shown.fill(1);
  const selects = ({ isFirst, annotation }: Row): boolean =>
    dumpFilter === "annotation-full" || (isFirst && (dumpFilter === "annotation" || annotation.marker.isError));
  let filledTo = 0;
  rows.forEach((own, index) => {
    if (!own?.some(selects)) return;
    shown.fill(1, Math.max(filledTo, index - dumpContext), index + dumpContext + 1);
    filledTo = index + dumpContext + 1;
  });
  return shown;
}

function formatRow({ annotation, isFirst, from, to }: Row, width: number, lineLength: number): string {
  const { marker, label, start, end } = annotation;
  // A note about a point needs no marker of its own.
  const lead = annotation.note !== undefined && start === end ? " " : marker.lead;
  const drawn = " ".repeat(from - 1) + (isFirst ? lead : "~").padEnd(Math.min(to, lineLength + 1) - from, "~");
  const note = isFirst ? (annotation.note ?? marker.note) : "";
  return `${label.padEnd(width)}  ${note ? `${drawn.padEnd(lineLength)} ${note}` : drawn}\n`;
}

function highlightUnmatched(style: Style, line: string, rows: readonly Row[]): string {
  const matched = new Uint8Array(line.length);
  for (const { annotation, from, to } of rows)
    if (annotation.marker === MARKERS.matched) matched.fill(1, from - 1, to - 1);
  let result = style.onCyan;
  for (let index = 0; index < line.length; index++) {
    if (matched[index] !== (index > 0 ? matched[index - 1] : 0)) result += matched[index] ? style.reset : style.onCyan;
    result += line[index];
  }
  return result;
}

/** For `--dump-input=help`. Scripts know LLVM's by its first and last lines, so those keep its form. */
export function formatDumpHelp(style: Style): string {
  const entry = (sign: string, meaning: string): string =>
    `  - ${paint(style, "bold", sign)}${" ".repeat(7 - sign.length)}${meaning}\n`;
  const colors = [
    paint(style, "green", "success"),
    paint(style, "red", "error"),
    paint(style, "magenta", "fuzzy match"),
    paint(style, "cyan", "discarded match"),
    paint(style, "onCyan", "unmatched input"),
  ];
  return [
    "The following description was requested by -dump-input=help to\nexplain the input dump.\n\n",
    "These options shape it, on the command line or in FILECHECK_OPTS:\n\n",
    "  -dump-input=always|fail|never   when it is printed\n",
    "  -dump-input-filter=KIND         which lines: all, annotation-full, annotation or error\n",
    "  -dump-input-context=N           how many lines around those\n",
    "  -v, -vv                         mark good matches; mark discarded and implicit ones too\n",
    "  -color                          use colours off a terminal\n\n",
    "How to read it:\n\n",
    entry("L:", "input line L, with a space in place of its line break"),
    entry("T:L", "the result of the check of type T on line L; impI is the I-th implicit check"),
    entry("T:L'N", "result N of a check that has several"),
    entry("^~~", "a good match"),
    entry("!~~", "a bad match: on the wrong line, forbidden by -NOT, or overlapping another -DAG"),
    entry("X~~", "the range in which a pattern was sought and not found"),
    entry("?", "the text most like that pattern"),
    entry("...", "lines left out by the filter"),
    `  - colors ${colors.join(", ")}\n`,
  ].join("");
}
