import { fileURLToPath } from "node:url";

declare const PACKAGE_VERSION: string;

export const VERSION: string = PACKAGE_VERSION;

let root: string | undefined;

/** A file that ships with the package, by its path from the package's root. */
export function packagePath(path: string): string {
  return (root ??= fileURLToPath(new URL("../", import.meta.url))) + path;
}
