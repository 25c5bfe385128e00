// Finds the tools of a test that differ from those named in the header of the run.
import { basename, dirname } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { parseOptions, UnknownOptionError } from "../../support/options.ts";
import { keepingTools, programFor, programOf } from "../config/programs.ts";
import { readOptions } from "../filecheck/options.ts";
import type { Call } from "../lint/calls.ts";
import type { Config } from "../model.ts";
import type { TestPaths } from "../script/paths.ts";
import { SPLIT_FILE_OPTIONS } from "../utilities/split-file.ts";

function readArguments(name: string, args: readonly string[], { env }: Call): void {
  if (name === "FileCheck") readOptions(args, env);
  if (name === "split-file") parseOptions(SPLIT_FILE_OPTIONS, args);
}

/** The helper's name, if this call gives it an option that ours lacks. */
function lackingHelper(call: Call): string[] {
  const [word = "", ...args] = call.args;
  // Only `not` leaves an option where a program should be.
  if (word.startsWith("-")) return ["not"];
  try {
    readArguments(basename(word), args, call);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error instanceof UnknownOptionError) return [basename(word)];
  }
  return [];
}

/** A newer or forked helper may know more than ours, and under `not` our refusal would even pass. */
export function keepingToolsForOptions(calls: readonly Call[], config: Config): Config {
  return keepingTools(calls.filter(({ isOurs }) => !isOurs).flatMap(lackingHelper), config);
}

/** In the header's form: `llc: PATH`. */
export function otherTools(calls: readonly Call[], test: TestPaths, config: Config, folderConfig: Config): string[] {
  return calls.flatMap(({ args: [word = ""], env, isOurs }) => {
    const name = basename(word);
    if (isOurs || (name !== "llc" && name !== "FileCheck")) return [];
    const program = programFor(word, dirname(test.execPath), env.PATH, config);
    const isOther = program !== undefined && program !== "builtin" && program !== programOf(name, folderConfig);
    return isOther ? `${name}: ${program}` : [];
  });
}
