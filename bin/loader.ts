// Runs dist/bundle.cjs, which holds all of mirlit, and keeps the code that V8 compiles from it for the next run.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { cachePath, readCacheFile, writeCacheFile } from "../support/cache-file.ts";
import { packagePath } from "../support/package.ts";

export { importFile } from "../support/import-file.ts";

type EntryPoints = Readonly<Record<string, () => unknown>>;
type Bundle = (module: { exports: EntryPoints }, require: NodeJS.Require, importMetaUrl: string) => void;

const BUNDLE = packagePath("dist/bundle.cjs");

/** V8 stores only the functions that have run. These commands run different ones, so each has its own file. */
const COMMANDS = ["FileCheck", "llc", "rules", "equiv", "update"];

/**
 * Node 20 spends up to half of a short run in V8's optimizing compiler, so it is told to optimize later or inline less.
 * Later versions have a cheaper compiler for such code, and keep their defaults.
 */
const NODE_20_FLAGS: Readonly<Record<string, string>> = {
  "test.worker": "--interrupt-budget=1500000",
  llc: "--no-turbo-inlining",
  rules: "--no-turbo-inlining",
};

/** V8 accepts code from another release or build of Node and then crashes, so the executable's file counts too. */
function nodeIdentity(): string {
  const executable = statSync(process.execPath, { throwIfNoEntry: false });
  return [process.version, process.arch, executable?.size, executable?.mtimeMs].join(" ");
}

function compile(entry: string): Script {
  const source = readFileSync(BUNDLE);
  const user = entry === "mirlit" && COMMANDS.includes(process.argv[2]) ? process.argv[2] : entry;
  // V8 rejects code that was stored under other flags, so they are set first.
  const flag = process.version.startsWith("v20.") && NODE_20_FLAGS[user];
  // Importing node:v8 would slow the start of every command.
  if (flag) process.getBuiltinModule("node:v8").setFlagsFromString(flag);
  const key = [nodeIdentity(), BUNDLE].join("\n");
  const path = cachePath(process.env, `code-${user}-${process.version}`, key);
  // V8 itself checks only the source's length, and does not notice damage.
  const seed = crc32(source, crc32(key));
  const cachedData = readCacheFile(path, seed);
  const script = new Script(source.toString(), { filename: BUNDLE, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once("exit", (status) => {
      // A run that failed may have compiled too little to be worth keeping.
      if (status === 0) writeCacheFile(path, script.createCachedData(), seed);
    });
  }
  return script;
}

let entryPoints: EntryPoints | undefined;

/** Runs one of the entry points that scripts/build.js lists, and returns its exports. */
export function load(entry: string): unknown {
  if (!entryPoints) {
    const module = { exports: {} };
    (compile(entry).runInThisContext() as Bundle)(module, createRequire(BUNDLE), import.meta.url);
    entryPoints = module.exports;
  }
  return entryPoints[entry]();
}
