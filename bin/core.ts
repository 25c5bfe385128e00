// Loads dist/core.cjs, which holds nearly all of mirlit, with the bytecode that the build stored beside it.
// As modules, the same code takes longer to load than a small file takes to compile. Node 20 caches none of it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { packagePath } from "../support/package.ts";

type Entries = Record<string, () => unknown>;
type Core = (module: { exports?: Entries }, require: NodeJS.Require, url: string, importModule: unknown) => void;

const filename = packagePath("dist/core.cjs");
// Another version of Node rejects the bytecode, and compiles the text.
const cachedData = readFileSync(packagePath("dist/core.bytecode"));
const core = new Script(readFileSync(filename, "latin1"), { filename, cachedData }).runInThisContext() as Core;
const module: { exports?: Entries } = {};
core(module, createRequire(import.meta.url), import.meta.url, (name: string) => import(name));

/** By name, what runs each entry point and gives its exports. */
export const entries = module.exports;
