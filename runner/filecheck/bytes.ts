// FileCheck matches bytes, so in this folder a string holds one byte per character unless a comment says otherwise.
import { byteString } from "../../support/bytes.ts";
import { SourceFile, type SourceRange } from "../../support/source.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

export function readable(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function foldCase(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? bytes.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : bytes.toLowerCase();
}

export function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x09;
}

export function skipBlanks(text: string, start: number, end: number): number {
  let at = start;
  while (at < end && isBlank(text.charCodeAt(at))) at++;
  return at;
}

export function trimmedEnd(text: string, start: number, end: number): number {
  let at = end;
  while (at > start && isBlank(text.charCodeAt(at - 1))) at--;
  return at;
}

/** The offset of the line feed that ends the line at `offset`, or the text's length. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** A file as FileCheck sees it: CRLF is LF, and a run of blanks is one space unless whitespace is strict. */
export class CanonicalFile extends SourceFile {
  readonly #saved: Uint8Array;
  #savedLines: SourceFile | undefined;
  #decoded: SourceFile | undefined;

  constructor(name: string, saved: Uint8Array, strictWhitespace: boolean) {
    const unixText = byteString(saved).replaceAll("\r\n", "\n");
    // V8 replaces in bulk only if the replacement has a `$`.
    super(byteString(name), strictWhitespace ? unixText : unixText.replaceAll("\t", " ").replace(/( ) +/g, "$1"));
    this.#saved = saved;
  }

  /** The same place in the file as the user saved it, decoded. */
  savedRange(start: number, end: number): SourceRange {
    this.#savedLines ??= new SourceFile(this.name, byteString(this.#saved));
    this.#decoded ??= new SourceFile(readable(this.name), readable(this.#savedLines.text));
    const line = this.lineAt(start);
    const savedLine = numberedLine(this.#savedLines, line.number);
    const decodedStart = numberedLine(this.#decoded, line.number).start;
    // Only blanks differ between the two lines, so count what is not blank.
    const columnAfter = (offset: number): number => {
      let left = line.text.slice(0, offset - line.start).replace(/[ \t]/g, "").length;
      let column = 0;
      for (; left > 0 && column < savedLine.text.length; column++) {
        if (!isBlank(savedLine.text.charCodeAt(column))) left--;
      }
      return column;
    };
    const from = skipBlanks(savedLine.text, columnAfter(start), savedLine.text.length);
    const decodedOffset = (column: number): number => decodedStart + readable(savedLine.text.slice(0, column)).length;
    return this.#decoded.range(decodedOffset(from), decodedOffset(Math.max(from, columnAfter(end))));
  }
}

function numberedLine(file: SourceFile, number: number): { start: number; text: string } {
  let low = 0;
  for (let high = file.text.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (file.lineNumberAt(middle) < number) low = middle + 1;
    else high = middle;
  }
  return file.lineAt(low);
}
