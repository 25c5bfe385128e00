// A file that an updater has read, and may write back if nobody else has meanwhile.
import { isUtf8 } from "node:buffer";
import { InputError } from "../support/diagnostics.ts";
import { decodeSource, pathFrom, readBytes, systemReason } from "../support/files.ts";
import { replaceFile } from "../support/replace-file.ts";
import type { SourceFile } from "../support/source.ts";

const BYTE_ORDER_MARK = "\uFEFF";

export class StoredFile {
  readonly path: string;
  /** Named as the user named it. */
  readonly source: SourceFile;
  readonly #bytes: Buffer;

  constructor(name: string, cwd: string) {
    this.path = pathFrom(cwd, name);
    try {
      this.#bytes = readBytes(this.path);
    } catch (error) {
      throw new InputError(`cannot read '${name}': ${systemReason(error)}`);
    }
    this.source = decodeSource(name, this.#bytes);
  }

  /** Bytes that are not UTF-8 would come back changed. */
  requireUtf8(): void {
    if (isUtf8(this.#bytes)) return;
    throw new InputError("this is not UTF-8 text", this.source.range(this.source.text.indexOf("\uFFFD")));
  }

  replace(text: string): void {
    const mark = this.#bytes.toString("utf8", 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";
    try {
      if (readBytes(this.path).equals(this.#bytes)) return replaceFile(this.path, mark + text);
    } catch (error) {
      throw new InputError(`cannot write '${this.source.name}': ${systemReason(error)}`);
    }
    throw new InputError(`'${this.source.name}' was changed while it was being updated`);
  }
}
