import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../support/diagnostics.ts";

export function findNativeConfig(folder: string): string | undefined {
  const found = ["json", "js", "mjs"]
    .map((suffix) => join(folder, `mirlit.config.${suffix}`))
    .filter((path) => existsSync(path));
  if (found.length > 1) throw new InputError(`both '${found[0]}' and '${found[1]}' exist; keep one`);
  return found.at(0);
}
