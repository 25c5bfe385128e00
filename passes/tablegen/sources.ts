// Finds and reads the files that `include` names.
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom, readSource } from "../../support/files.ts";
import { SourceFile, type SourceRange } from "../../support/source.ts";
import type { ReadOptions } from "./index.ts";
import { MAX_INCLUDES, MAX_SOURCE_LENGTH } from "./limits.ts";

type Hooks = Pick<ReadOptions, "onFile" | "skips" | "generated" | "alreadyRead">;

export class Sources {
  readonly files = new Map<string, SourceFile>();
  readonly absent = new Set<string>();
  readonly #folders: readonly string[];
  readonly #hooks: Hooks;
  #totalLength = 0;
  #includes = 0;

  /** `folders` are absolute, in the order of search. */
  constructor(main: SourceFile, folders: readonly string[], hooks: Hooks) {
    this.files.set(main.name, main);
    this.#folders = folders;
    this.#hooks = hooks;
    hooks.onFile?.(main.name);
  }

  include(name: string, at: SourceRange): SourceFile {
    const file = this.#hooks.generated?.(name) ?? this.#find(name, at);
    this.#totalLength += file.text.length;
    if (++this.#includes > MAX_INCLUDES || this.#totalLength > MAX_SOURCE_LENGTH) {
      throw new InputError(`past the limit of ${MAX_INCLUDES} includes or ${MAX_SOURCE_LENGTH} characters`, at);
    }
    if (this.#hooks.skips?.(file)) return new SourceFile(file.name, "");
    this.#hooks.onFile?.(file.name);
    return file;
  }

  #find(name: string, at: SourceRange): SourceFile {
    for (const folder of [...this.#folders, pathFrom(this.#folders[0], dirname(at.file.name))]) {
      const path = pathFrom(folder, name);
      const file =
        this.files.get(path) ??
        this.#hooks.alreadyRead?.get(path) ??
        (isFile(path) ? readSource(path, folder, at) : undefined);
      if (file) {
        this.files.set(path, file);
        return file;
      }
      this.absent.add(path);
    }
    throw new InputError(`could not find include file '${name}'`, at);
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
