import { lastAtMost } from "./search.ts";

export interface SourceLine {
  /** Counts from 1. */
  readonly number: number;
  readonly start: number;
  /** Without its line ending. */
  readonly text: string;
}

export class SourceFile {
  readonly name: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  range(start: number, end: number = start): SourceRange {
    return { file: this, start, end };
  }

  lineNumberAt(offset: number): number {
    return lastAtMost((this.#lineStarts ??= findLineStarts(this.text)), offset, (start) => start) + 1 || 1;
  }

  lineAt(offset: number): SourceLine {
    const number = this.lineNumberAt(offset);
    const starts = this.#lineStarts as number[];
    const start = starts[number - 1];
    return { number, start, text: this.text.slice(start, starts[number]).replace(/\r?\n$/, "") };
  }
}

export interface SourceRange {
  readonly file: SourceFile;
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
}

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}
