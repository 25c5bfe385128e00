// Whose program runs: a built-in tool, or the user's. Someone who tests their own must never get ours in its place.

import { lstatSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { isFolder, pathFrom } from "../../support/files.ts";
import { getOrAdd } from "../../support/maps.ts";
import { findProgram } from "../../support/process/executables.ts";
import type { Config, Substitution, ToolChoice } from "../model.ts";
import { splitWords } from "../script/pipelines.ts";
import { pythonRegex } from "../script/python-regex.ts";

/** LLVM's helpers that a built-in replaces, unless they are under test. */
export const HELPERS: readonly string[] = ["FileCheck", "not", "count", "split-file"];
export const TOOL_NAMES: readonly string[] = ["mirlit", "llc", ...HELPERS];

/** What the config says that a bare name runs. */
export function choiceFor(name: string, config: Config): ToolChoice {
  if (name === "llc") return config.llc;
  if (config.keptTools.includes(name)) return "external";
  if (name === "FileCheck") return config.filecheck;
  return TOOL_NAMES.includes(name) ? "builtin" : "external";
}

/** The word that stands for a bare name after substitution, as LLVM's configs turn `llc` into a path. */
function substitutedWord(name: string, substitutions: readonly Substitution[]): string {
  const found = substitutions.find(
    ({ pattern }) => pattern.replaceAll("\\", "").includes(name) && pythonRegex(pattern).test(` | ${name} `),
  );
  const words = splitWords(found?.replacement.replace(/^\| /, "") ?? name);
  return words.find((word) => word === "mirlit" || basename(word) === name) ?? words.at(0) ?? name;
}

const ownPrograms = new WeakMap<Config, Map<string, string | undefined>>();

/** What a bare name would run under lit. */
function suitesOwn(name: string, config: Config): string | undefined {
  const known = ownPrograms.get(config) ?? new Map<string, string | undefined>();
  ownPrograms.set(config, known);
  return getOrAdd(known, name, () =>
    findProgram(substitutedWord(name, config.substitutions), "/", config.environment.PATH),
  );
}

/** Leaves these helpers to the suite's own programs, if it has them and the user has chosen no other. */
export function keepingTools(names: readonly string[], config: Config): Config {
  const kept = names.filter(
    (name) =>
      HELPERS.includes(name) &&
      choiceFor(name, config) === "builtin" &&
      !config.forcedTools.includes(name) &&
      suitesOwn(name, config) !== undefined,
  );
  return kept.length > 0 ? { ...config, keptTools: [...config.keptTools, ...kept] } : config;
}

/** Turns the suite's llc back into the bare name, which reaches a chosen llc even from inside another command. */
export function withBareLlc(substitutions: readonly Substitution[]): Substitution[] {
  const word = substitutedWord("llc", substitutions);
  if (word === "llc" || word === "mirlit") return [...substitutions];
  const bare = (text: string): string => (splitWords(text)[0] === word ? "llc" : text);
  return substitutions.map((each) => ({
    ...each,
    replacement: each.replacement.replace(/"[^"]*"(?!\S)|'[^']*'(?!\S)|\S+/g, bare),
  }));
}

export function foldersAdded(searchPath: string | undefined, base: string | undefined): string[] {
  if (searchPath === base || searchPath === undefined) return [];
  const known = base?.split(delimiter) ?? [];
  return searchPath.split(delimiter).filter((folder) => folder !== "" && !known.includes(folder));
}

/** A folder that is not there, or a link to no llc, may be a build that has yet to be made. */
export function mayHoldLlc(folder: string, cwd: string): boolean {
  const llc = pathFrom(cwd, `${folder}/llc`);
  try {
    return !lstatSync(llc).isDirectory();
  } catch {
    return !isFolder(pathFrom(cwd, folder));
  }
}

/** What a command's first word runs: `builtin`, an absolute path, or nothing if there is no such program. */
export function programFor(
  word: string,
  cwd: string,
  searchPath: string | undefined,
  config: Config,
): string | undefined {
  const name = basename(word);
  const choice = choiceFor(name, config);
  if (choice === "external") return findProgram(word, cwd, searchPath);
  if (config.forcedTools.includes(name)) return choice;

  // A test that puts a folder on PATH names the programs in it.
  const added = word === name ? foldersAdded(searchPath, config.environment.PATH) : undefined;
  const isBare = added?.every((folder) =>
    name === "llc" ? !mayHoldLlc(folder, cwd) : findProgram(name, cwd, folder) === undefined,
  );
  if (isBare) return choice === "default" || choice === "builtin" ? "builtin" : findProgram(choice, cwd);
  const path = findProgram(word, cwd, searchPath);
  return path !== undefined && HELPERS.includes(name) && path === suitesOwn(name, config) ? choice : path;
}

export function llcFor(word: string, cwd: string, config: Config): string | undefined {
  return programFor(word, cwd, config.environment.PATH, config);
}

/** What a tool's bare name in a RUN line runs, after substitution. Run it in `config.environment`. */
export function programOf(name: "llc" | "FileCheck", config: Config): string | undefined {
  return programFor(substitutedWord(name, config.substitutions), "/", config.environment.PATH, config);
}
