// TableGen text to records. Knows nothing of targets.
import type { Diagnostic } from "../../support/diagnostics.ts";
import { pathFrom, readSource } from "../../support/files.ts";
import type { SourceFile } from "../../support/source.ts";
import { Database } from "./database.ts";
import { Lexer } from "./lexer.ts";
import { parseFile } from "./parse-statements.ts";
import type { Records } from "./record.ts";
import { Scope } from "./scope.ts";
import { Sources } from "./sources.ts";
import { type StatementSkipper, TopLevel, type TopLevelStatement } from "./top-level.ts";

export { compareNames, type Records, TdRecord } from "./record.ts";
export { type Bit, Bits, Dag, formatValue, type Int, intOf, isInt, isList, type Value } from "./values.ts";
export type { TopLevelStatement };

export interface ReadOptions {
  /** Relative paths start here. */
  readonly cwd?: string;
  /** Called as each file is begun, for a display of progress. */
  readonly onFile?: (path: string) => void;
  /** An included file for which this is true is taken to be empty. */
  readonly skips?: (file: SourceFile) => boolean;
  /** Gives the text of an include that is no file on disk. */
  readonly generated?: (name: string) => SourceFile | undefined;
  /** By path, files that need not be read again. */
  readonly alreadyRead?: ReadonlyMap<string, SourceFile>;
  /** An anonymous `def : Class<…>;` of these classes may be skipped, since no record can refer to it. */
  readonly unreadClasses?: readonly string[];
  readonly endOfSkipped?: StatementSkipper;
  /** Called with each name that no def has, when one is looked for. That may be as late as when a field is read. */
  readonly onMissing?: (name: string) => void;
  /** A multiclass takes an argument of any type, which is an error only where it is used. */
  readonly looseMulticlasses?: boolean;
  /** `!con` keeps the name of a dag's operator. */
  readonly conKeepsName?: boolean;
  /** Receives what `dump` statements print. */
  readonly onDump?: (note: Diagnostic) => void;
}

export interface TableGenResult {
  readonly records: Records;
  /** Every file that was read, once each, the main one first. Their names are absolute paths. */
  readonly files: readonly SourceFile[];
  /** Paths at which an `include` found no file. A file that appears at one of them changes the result. */
  readonly absentFiles: readonly string[];
  /** In the order of reading, skipped ones included. Absent if one has an include or a directive inside it. */
  readonly statements: readonly TopLevelStatement[] | undefined;
}

/** `file` is a path, or text already in memory. */
export function readTableGen(
  file: string | SourceFile,
  includeDirs: readonly string[] = [],
  {
    cwd = ".",
    onFile,
    skips,
    generated,
    alreadyRead,
    unreadClasses = [],
    endOfSkipped,
    onMissing,
    looseMulticlasses = false,
    conKeepsName = false,
    onDump,
  }: ReadOptions = {},
): TableGenResult {
  const main = typeof file === "string" ? readSource(pathFrom(cwd, file), cwd) : file;
  const folders = [".", ...includeDirs].map((folder) => pathFrom(cwd, folder));
  const sources = new Sources(main, folders, { onFile, skips, generated, alreadyRead });
  const database = new Database(onMissing);
  const lexer = new Lexer(main, sources);
  const topLevel = new TopLevel(lexer, database, endOfSkipped);
  parseFile({
    lexer,
    database,
    topLevel,
    multiclasses: new Map(),
    typeAliases: new Map(),
    globals: new Map(),
    fieldNames: new Set(),
    lets: [],
    onDump,
    looseMulticlasses,
    conKeepsName,
    unreadClasses: new Set(unreadClasses),
    scope: new Scope(undefined, { level: 0, slotCount: 0 }),
    block: undefined,
    multiclass: undefined,
    self: undefined,
    mentionsName: false,
  });
  database.finishReading();
  return {
    records: database,
    files: [...sources.files.values()],
    absentFiles: [...sources.absent],
    statements: topLevel.arePlain ? topLevel.statements : undefined,
  };
}
