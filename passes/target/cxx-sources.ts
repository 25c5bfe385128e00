import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Those of a target's C++ files, which lie beside its .td file, whose names end so. */
export function sourcesBeside(td: string, ending: string): { path: string; text: string }[] {
  const folders = [dirname(td), join(dirname(td), "GISel")].filter((folder) => existsSync(folder));
  const paths = folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  return paths.filter((path) => path.endsWith(ending)).map((path) => ({ path, text: readFileSync(path, "utf8") }));
}
