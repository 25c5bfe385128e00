import { fileURLToPath } from "node:url";

declare const PACKAGE_VERSION: string;

export const VERSION: string = PACKAGE_VERSION;

/** A file that ships with the package, by its path from the package's root. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL("../", import.meta.url)) + path;
}
