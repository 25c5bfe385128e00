// TableGen text to records. Knows nothing of targets.
import { InputError } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import type { Records } from "./record.ts";

export { compareNames, type Records, TdRecord } from "./record.ts";
export { type Bit, Bits, Dag, formatValue, type Int, intOf, isInt, isList, type Value } from "./values.ts";

export interface ReadOptions {
  /** Relative paths start here. */
  readonly cwd?: string;
  /** Macros for `#ifdef`. */
  readonly defines?: readonly string[];
  /** Called as each file is begun, for a display of progress. */
  readonly onFile?: (path: string) => void;
}

export interface TableGenResult {
  readonly records: Records;
  /** Every file that was read, once each, the main one first. Their names are absolute paths. */
  readonly files: readonly SourceFile[];
  /** Paths that an `include` tried in vain. A file that appears at one of them changes the result. */
  readonly absentFiles: readonly string[];
}

/** `file` is a path, or text already in memory. */
export function readTableGen(
  _file: string | SourceFile,
  _includeDirs: readonly string[] = [],
  _options: ReadOptions = {},
): TableGenResult {
  throw new InputError("TableGen is not implemented yet");
}
