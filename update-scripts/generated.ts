import { readBytes } from "../support/files.ts";
import { authorshipOf } from "./checks/header.ts";
import { isTestgenFile } from "./testgen/record.ts";

/** Whether a file says that one of the updaters wrote it. */
export function isGenerated(text: string): boolean {
  return authorshipOf(text) === "generated" || isTestgenFile(text);
}

export const isForeign = (text: string): boolean => authorshipOf(text) === "other-script" && !isTestgenFile(text);

/** Empty for a test that is no file: a Python test format may make up its own. */
export function textOfTest(path: string): string {
  try {
    return readBytes(path).toString();
  } catch {
    return "";
  }
}
