// The state that the parts of the parser share.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Body, LetMode, Parameter } from "./body.ts";
import type { Database } from "./database.ts";
import type { Expansion } from "./definition.ts";
import type { Expression, Frame } from "./expression.ts";
import type { Lexer } from "./lexer.ts";
import type { Layout, Scope } from "./scope.ts";
import type { TopLevel } from "./top-level.ts";
import type { Type } from "./types.ts";

export interface Statement {
  readonly run: (frame: Frame, expansion: Expansion | undefined) => void;
  /** How many records it is sure to make, so that the limit on records can be enforced early. */
  readonly minRecords: number;
}

export interface Multiclass {
  /** Its NAME. */
  readonly name: Expression;
  /** The first is NAME. */
  readonly parameters: Parameter[];
  readonly layout: Layout;
  readonly statements: Statement[];
}

export interface Let {
  readonly name: string;
  readonly positions: readonly number[] | undefined;
  readonly mode?: LetMode;
  readonly value: Expression;
  readonly range: SourceRange;
}

export interface Parser {
  readonly lexer: Lexer;
  readonly database: Database;
  readonly topLevel: TopLevel;
  readonly multiclasses: Map<string, Multiclass>;
  readonly typeAliases: Map<string, Type>;
  /** Top-level `defvar`s and `defset`s. */
  readonly globals: Map<string, Expression>;
  /** Every name that some record has as a field. Most identifiers are ruled out by this alone. */
  readonly fieldNames: Set<string>;
  /** The enclosing `let … in`s, outermost first. */
  readonly lets: Let[];
  readonly unreadClasses: ReadonlySet<string>;
  readonly looseMulticlasses: boolean;
  readonly conKeepsName: boolean;
  readonly onDump: ((note: Diagnostic) => void) | undefined;
  scope: Scope;
  /** Collects the statements of a multiclass, loop or `if`. At the top level they run at once instead. */
  block: Statement[] | undefined;
  multiclass: Multiclass | undefined;
  /** The def being parsed, which may name itself. */
  self: { readonly name: string; readonly body: Body } | undefined;
  /** Set whenever an expression mentions a multiclass's NAME. */
  mentionsName: boolean;
}
