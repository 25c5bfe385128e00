// Which lit a Python config is written for, where Python has none to import. It reads files, and starts nothing.
import { readdirSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Release } from "../../passes/target/releases.ts";
import { isFolder, readBytes } from "../../support/files.ts";
import { findProgram, statusOfFile } from "../../support/process/executables.ts";

/** Of the first of these folders that holds lit's package. */
function releaseIn(folders: readonly string[]): Release | undefined {
  const file = folders.map((folder) => `${folder}/lit/__init__.py`).find((path) => statusOfFile(path)?.isFile());
  const major = file && /^__versioninfo__ = \((\d+)/m.exec(readBytes(file).toString())?.[1];
  return major ? Number(major) : undefined;
}

/** Of the `llvm/` source folder that this folder is, or is under. */
export function releaseOfTree(folder: string): Release | undefined {
  return (
    releaseIn([`${folder}/utils/lit`]) ?? (dirname(folder) === folder ? undefined : releaseOfTree(dirname(folder)))
  );
}

/** Of a `lit` in these folders: a link to a tree's `lit.py`, or the script of a Python environment. */
export function releaseOfProgram(folders: readonly string[]): Release | undefined {
  const [program] = folders.flatMap((folder) => findProgram("lit", "/", folder) ?? []);
  if (program === undefined) return undefined;
  const folder = dirname(realpathSync(program));
  const libraries = `${dirname(folder)}/lib`;
  const pythons = isFolder(libraries) ? readdirSync(libraries).filter((name) => name.startsWith("python")) : [];
  return releaseIn([folder, ...pythons.map((name) => `${libraries}/${name}/site-packages`)]);
}
