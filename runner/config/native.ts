// mirlit.config.json and mirlit.config.js

import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom, readSource } from "../../support/files.ts";
import { importFile } from "../../support/import-file.ts";
import { toolChoice } from "../../support/process/executables.ts";
import { type TargetSource, targetEnvironment } from "../../support/target-settings.ts";
import type { Config, Substitution } from "../model.ts";
import { escapeRegex } from "../script/python-regex.ts";
import { checkConfig, type MirlitConfig, type MirlitTarget } from "./native-schema.ts";

export interface NativeConfig extends MirlitConfig {
  readonly file: string;
}

function readJson(file: string): unknown {
  const source = readSource(file, ".");
  try {
    return JSON.parse(source.text);
  } catch (error) {
    const { message } = error as Error;
    const position = /at position (\d+)/.exec(message)?.[1];
    if (position === undefined) throw new InputError(`${file}: ${message}`);
    throw new InputError(message.replace(/ at position .*/, ""), source.range(Number(position)));
  }
}

async function readModule(file: string, params: object): Promise<unknown> {
  try {
    // --watch must load a saved config afresh, be it CommonJS or an ES module.
    delete createRequire(file).cache[file];
    const { default: exported } = await importFile(`${pathToFileURL(file).href}?${statSync(file).mtimeMs}`);
    return typeof exported === "function" ? await exported({ params }) : exported;
  } catch (error) {
    const { placeInStack, placeOfSyntaxError } = await import("../../support/module-errors.ts");
    const names = [file, pathToFileURL(file).href].map(escapeRegex).join("|");
    const place =
      placeInStack(error, new RegExp(`(${names})(?:\\?[\\d.]+)?:(\\d+):(\\d+)`)) ?? placeOfSyntaxError(error);
    throw new InputError(place ? String(error) : `${file}: ${String(error)}`, place);
  }
}

export async function readNativeConfig(file: string, params: object): Promise<NativeConfig> {
  const value = file.endsWith(".json") ? readJson(file) : await readModule(file, params);
  try {
    return { ...checkConfig(value), file };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error;
  }
}

/** Keys are plain text. Longer ones go first, so that `%llc` leaves `%llc_old` alone, and `opt` is a whole word. */
function substitutionsOf(table: Readonly<Record<string, string>>): Substitution[] {
  return Object.entries(table)
    .sort(([a], [b]) => b.length - a.length)
    .map(([key, replacement]) => {
      // REDEFINE finds a substitution by its pattern, which must then be the bare name.
      if (/^%\{[_a-zA-Z][-:\w]*\}$/.test(key)) return { pattern: key, replacement };
      return {
        pattern: /^\w/.test(key) ? `(?<![-\\w./%])${escapeRegex(key)}(?![-\\w./])` : escapeRegex(key),
        replacement,
      };
    });
}

function targetSource({ td, includeDirs, hooks, llvmSrc, dataLayout }: MirlitTarget, folder: string): TargetSource {
  const absolute = (path: string | undefined): string | undefined => path && pathFrom(folder, path);
  const folders = includeDirs?.map((each) => pathFrom(folder, each));
  return { td: absolute(td), includeDirs: folders, hooks: absolute(hooks), llvmSrc: absolute(llvmSrc), dataLayout };
}

/** Lists are added to the base's, and single values replace its own. */
export function applyNativeConfig(base: Config, native: NativeConfig): Config {
  const { file, llvmSrc, llvmVersion, targets, path = [] } = native;
  const folder = dirname(file);
  const environment = { ...base.environment, ...native.environment };
  environment.PATH = [...path.map((each) => pathFrom(folder, each)), environment.PATH].join(delimiter);
  if (llvmSrc || llvmVersion || targets) {
    const byTriple = Object.entries(targets ?? {}).map(
      ([triple, each]) => [triple, targetSource(each, folder)] as const,
    );
    Object.assign(
      environment,
      targetEnvironment({ ...targetSource({ llvmSrc }, folder), llvmVersion, byTriple: Object.fromEntries(byTriple) }),
    );
  }
  const tool = (key: "llc" | "filecheck"): string =>
    native[key] === undefined ? base[key] : toolChoice(`${file}: '${key}'`, native[key], folder, environment.PATH);
  return {
    ...base,
    files: [...base.files, file],
    suffixes: [...base.suffixes, ...(native.suffixes ?? [])],
    excludes: [...base.excludes, ...(native.excludes ?? [])],
    features: [...base.features, ...(native.features ?? [])],
    substitutions: [...substitutionsOf(native.substitutions ?? {}), ...base.substitutions],
    recursionLimit: native.recursiveExpansionLimit ?? base.recursionLimit,
    environment,
    unsupported: base.unsupported || native.unsupported === true,
    shell: native.shell ?? base.shell,
    pipefail: native.pipefail ?? base.pipefail,
    timeout: native.timeout ?? base.timeout,
    retries: native.retries ?? base.retries,
    parallelismGroup: native.maxParallel === undefined ? base.parallelismGroup : file,
    llc: tool("llc"),
    filecheck: tool("filecheck"),
  };
}
