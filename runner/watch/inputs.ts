// The files that a test's result depends on.
import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { programOf } from "../config/programs.ts";
import type { Outcome, Test } from "../model.ts";
import { readScript } from "../script/parse.ts";
import { tokenize } from "../script/pipelines.ts";
import { expandScript } from "../script/substitute.ts";

function wordsOf(test: Test): string[] {
  try {
    return expandScript(readScript(test), test, test.config)
      .flatMap(({ command }) => tokenize(command))
      .flatMap((token) => (typeof token === "string" ? token : token.text.split(/=(.*)/s, 2)));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Left out of the inputs, or a test would trigger itself. */
function outputsAmong(words: readonly string[]): Set<string> {
  return new Set(
    words.filter((word, index) => /\/Output(?:\/|$)/.test(word) || /^--?o$|^[\d&]*>/.test(words[index - 1] ?? "")),
  );
}

/** A missing file under `Inputs` counts, since it may be created later. */
function isInput(word: string): boolean {
  return isAbsolute(word) && (existsSync(word) ? statSync(word).isFile() : word.includes("/Inputs/"));
}

export function inputsOf({ test, result }: Outcome): string[] {
  const words = wordsOf(test);
  const llc = words.some((word, index) => word === "llc" && words[index - 1] !== "mirlit")
    ? programOf("llc", test.config)
    : undefined;
  const described = result.attachments?.filter(({ kind }) => kind === "inputs").flatMap(({ data }) => data as string[]);
  const outputs = outputsAmong(words);
  const files = [...[...words, llc ?? ""].filter((word) => !outputs.has(word) && isInput(word)), ...(described ?? [])];
  return [test.sourcePath, ...test.config.files, ...files].map((path) => pathFrom(".", path));
}
