// The statements outside any multiclass, loop, `if` or `defset`. A later read can skip those that it does not need.
import type { SourceFile } from "../../support/source.ts";
import type { Database } from "./database.ts";
import type { Lexer } from "./lexer.ts";

/** Of a `let … in`, only the part before its statements, which are listed after it. */
export interface TopLevelStatement {
  readonly file: SourceFile;
  readonly start: number;
  end: number;
  /** The index of the `let` that it is in, or -1. */
  readonly parent: number;
  /** The ids of its records, and the numbers in the anonymous names that it gives out, start at these. */
  readonly firstId: number;
  readonly firstAnonymous: number;
  /** Its classes, multiclasses, types and variables. */
  readonly declares: string[];
}

/** For a statement that is to be skipped, where it ends. A `let` is never skipped. */
export type StatementSkipper = (file: SourceFile, start: number) => number | undefined;

export class TopLevel {
  readonly statements: TopLevelStatement[] = [];
  /** False if a statement has an include or a directive inside it, so that its text does not tell what it does. */
  arePlain = true;
  readonly #lexer: Lexer;
  readonly #database: Database;
  readonly #endOfSkipped: StatementSkipper | undefined;
  #parent = -1;
  #open: TopLevelStatement | undefined;
  #jumpsAtStart = 0;

  constructor(lexer: Lexer, database: Database, endOfSkipped?: StatementSkipper) {
    this.#lexer = lexer;
    this.#database = database;
    this.#endOfSkipped = endOfSkipped;
  }

  /** Parses or skips the statement at the current token, and lists it unless it is a part of another. */
  read(parse: () => void): void {
    if (this.#open) return parse();
    const lexer = this.#lexer;
    const { file, start } = lexer.range();
    const { recordCount: firstId, anonymousCount: firstAnonymous } = this.#database;
    const parent = this.#parent;
    this.statements.push((this.#open = { file, start, end: start, parent, firstId, firstAnonymous, declares: [] }));
    this.#jumpsAtStart = lexer.jumps;
    const end = lexer.at("let") ? undefined : this.#endOfSkipped?.(file, start);
    if (end === undefined) parse();
    else lexer.skipTo(end);
    this.#close();
    this.#parent = parent;
  }

  /** Called after the `in` of the `let` that starts at `start`. */
  enterLet(start: number): void {
    if (this.#open?.start !== start) return;
    this.#close();
    this.#parent = this.statements.length - 1;
  }

  declare(name: string): void {
    this.#open?.declares.push(name);
  }

  #close(): void {
    if (!this.#open) return;
    this.#open.end = this.#lexer.previousEnd;
    this.arePlain &&= this.#lexer.jumpsToPrevious === this.#jumpsAtStart;
    this.#open = undefined;
  }
}
