// A file that an updater has read, and may write back if nobody else has meanwhile.

import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../support/diagnostics.ts";
import { decodeSource, makeFolder, orInputError, pathFrom, readBytes } from "../support/files.ts";
import { replaceFile } from "../support/replace-file.ts";
import type { SourceFile } from "../support/source.ts";

const BYTE_ORDER_MARK = "\uFEFF";

export class StoredFile {
  readonly path: string;
  /** Named as the user named it. */
  readonly source: SourceFile;
  /** A new file reads as empty. */
  readonly exists: boolean;
  readonly #bytes: Buffer;

  constructor(name: string, cwd: string, { mayBeNew = false } = {}) {
    this.path = pathFrom(cwd, name);
    this.exists = !mayBeNew || existsSync(this.path);
    this.#bytes = this.exists ? orInputError(`cannot read '${name}'`, () => readBytes(this.path)) : Buffer.alloc(0);
    this.source = decodeSource(name, this.#bytes);
  }

  /** Bytes that are not UTF-8 would come back changed. */
  requireUtf8(): void {
    if (isUtf8(this.#bytes)) return;
    throw new InputError("this is not UTF-8 text", this.source.range(this.source.text.indexOf("\uFFFD")));
  }

  get hasByteOrderMark(): boolean {
    return this.#bytes.toString("utf8", 0, 3) === BYTE_ORDER_MARK;
  }

  replace(text: string): void {
    const mark = this.hasByteOrderMark ? BYTE_ORDER_MARK : "";
    const { name } = this.source;
    const writing = <Result>(operation: () => Result): Result => orInputError(`cannot write '${name}'`, operation);
    if (!this.exists) writing(() => makeFolder(dirname(this.path)));
    else if (!writing(() => readBytes(this.path)).equals(this.#bytes))
      throw new InputError(`'${name}' was changed while it was being updated`);
    writing(() => replaceFile(this.path, mark + text));
  }
}
