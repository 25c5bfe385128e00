// Loads the chunks of dist/core.bin, which holds nearly all of mirlit as scripts, each with its bytecode.
// As modules, the same code takes longer to load than a small file takes to compile. Node 20 caches none of it.
import { openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import * as engine from "../support/engine.ts";
import { packagePath } from "../support/package.ts";
import { nodeStamp } from "./node-stamp.ts";

/** By chunk: where its text starts, where its bytecode starts, and where that ends. */
declare const CHUNKS: Readonly<Record<string, readonly [number, number, number]>>;

/** The Node that made the bytecode. */
declare const BUILT_BY: string;

// V8's own check passes bytecode from another release or build of Node, and then crashes on it.
const isSameNode = nodeStamp() === BUILT_BY;

type Chunk = (
  load: (name: string) => unknown,
  importModule: (name: string) => Promise<unknown>,
  url: string,
) => unknown;

// It stays open, so a run that outlives a rebuild goes on with the code that it began with.
const file = openSync(packagePath("dist/core.bin"), "r");
const require = createRequire(import.meta.url);
const loaded = new Map<string, unknown>([["#engine", engine]]);

export * from "../support/engine.ts";

function run(name: string): unknown {
  const [start, middle, end] = CHUNKS[name];
  const bytes = Buffer.allocUnsafeSlow((isSameNode ? end : middle) - start);
  readSync(file, bytes, 0, bytes.length, start);
  const cachedData = isSameNode ? bytes.subarray(middle - start) : undefined;
  const options = { filename: `mirlit/core/${name.slice(2)}`, cachedData };
  const script = new Script(bytes.toString("latin1", 0, middle - start), options);
  return (script.runInThisContext() as Chunk)(exportsOf, importModule, import.meta.url);
}

function exportsOf(name: string): unknown {
  if (!loaded.has(name)) loaded.set(name, Object.hasOwn(CHUNKS, name) ? run(name) : require(name));
  return loaded.get(name);
}

async function importModule(name: string): Promise<unknown> {
  return Object.hasOwn(CHUNKS, name) ? load(name) : import(name);
}

export function load(name: string): unknown {
  return loaded.get(name) ?? engine.withUsualFlags(() => exportsOf(name));
}
