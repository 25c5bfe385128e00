import { readBytes } from "../support/files.ts";
import { authorshipOf } from "./checks/header.ts";
import { isTestgenFile } from "./testgen/record.ts";

/** Whether a file says that one of the updaters wrote it. */
export function isGenerated(text: string): boolean {
  return authorshipOf(text) === "generated" || isTestgenFile(text);
}

export function isGeneratedFile(path: string): boolean {
  try {
    return isGenerated(readBytes(path).toString());
  } catch {
    // A test need not be a file: a Python test format may make up its own.
    return false;
  }
}
