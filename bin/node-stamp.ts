import { statSync } from "node:fs";

/** Tells one Node from another. Builds of one version differ too, so the program's own file counts. */
export function nodeStamp(): string {
  const file = statSync(process.execPath, { throwIfNoEntry: false });
  return [process.version, process.versions.v8, process.platform, process.arch, file?.size, file?.mtimeMs].join(" ");
}
