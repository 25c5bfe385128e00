import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The C++ files beside a target's .td file, or in its `GISel/` folder, whose names have that ending. */
export function sourcesBeside(td: string, ending: string): { path: string; text: string }[] {
  const folders = [dirname(td), join(dirname(td), "GISel")].filter((folder) => existsSync(folder));
  const paths = folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  return paths.filter((path) => path.endsWith(ending)).map((path) => ({ path, text: readFileSync(path, "utf8") }));
}
