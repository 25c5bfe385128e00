// The files that a test's result depends on.
import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { programOf } from "../config/programs.ts";
import type { Outcome, Test } from "../model.ts";
import { parseScript, readTestFile } from "../script/parse.ts";
import { expandScript } from "../script/substitute.ts";
import { tokenize } from "../shell/parse.ts";

function wordsOf(test: Test): string[] {
  try {
    return expandScript(parseScript(readTestFile(test.sourcePath)), test, test.config)
      .flatMap(({ command }) => tokenize(command))
      .flatMap((token) => (typeof token === "string" ? [] : token.text.slice(token.text.indexOf("=") + 1)));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** What tests write must not start them again. */
function isInput(word: string): boolean {
  if (!isAbsolute(word) || /\/Output(?:\/|$)/.test(word)) return false;
  try {
    return statSync(word).isFile();
  } catch {
    return false;
  }
}

export function inputsOf({ test, result }: Outcome): string[] {
  const words = wordsOf(test);
  const llc = words.some((word, index) => word === "llc" && words[index - 1] !== "mirlit")
    ? programOf("llc", test.config)
    : undefined;
  const described = result.attachments?.filter(({ kind }) => kind === "inputs").flatMap(({ data }) => data as string[]);
  const files = [...[...words, llc ?? ""].filter(isInput), ...(described ?? [])];
  return [test.sourcePath, ...test.config.files, ...files].map((path) => resolve(path));
}
