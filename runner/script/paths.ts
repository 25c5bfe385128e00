// The substitutions that every test has: %s, %t and the like.
import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, parse, sep } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { makeFolder, orInputError } from "../../support/files.ts";
import type { Config, Test } from "../model.ts";
import { suiteHas } from "../release.ts";
import { QuoteTracker } from "./quote.ts";

export type TestPaths = Pick<Test, "sourcePath" | "execPath">;

/** Stands for a percent sign that starts no substitution. */
export const PERCENT = "\uFDD0";

export function temporaryBase({ execPath }: TestPaths): string {
  return `${dirname(execPath)}/Output/${basename(execPath)}`;
}

export function makeTemporaryFolder(test: TestPaths): void {
  const folder = dirname(temporaryBase(test));
  orInputError(`cannot create '${folder}'`, () => makeFolder(folder));
}

const NAMED: Readonly<Record<string, (test: TestPaths) => string>> = {
  "%{pathsep}": () => delimiter,
  "%basename_t": (test) => basename(test.execPath),
  "%{s:basename}": (test) => basename(test.sourcePath),
  "%{s:stem}": (test) => parse(test.sourcePath).name,
  "%{t:stem}": (test) => basename(test.execPath),
  "%{fs-src-root}": () => sep,
  "%{fs-tmp-root}": () => sep,
  "%{fs-sep}": () => sep,
  "%/et": (test) => pathFor("t", test),
};

const PATH_FORMS = /%[/:]?([sSptT])|%\{\/?([sSptT]):real\}|%\{\/([sSptT]):regex_replacement\}/;
const STANDARD = new RegExp(`${Object.keys(NAMED).join("|")}|${PATH_FORMS.source}`, "g");

export function isStandardSubstitution(name: string): boolean {
  return name.match(STANDARD)?.[0] === name;
}

/** Older releases lack these, so a test may have its own DEFINE for one. */
export function isLateSubstitution(name: string): boolean {
  return /:(?:real|basename|stem)\}$/.test(name);
}

function pathFor(letter: string, test: TestPaths): string {
  if (letter === "s") return test.sourcePath;
  if (letter === "t") return `${temporaryBase(test)}.tmp`;
  return dirname(letter === "T" ? temporaryBase(test) : test.sourcePath);
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

function valueOf([whole, plain, real, escaped]: readonly string[], test: TestPaths): string {
  if (plain) return pathFor(plain, test).slice(whole[1] === ":" ? 1 : 0);
  if (real) return realPath(pathFor(real, test));
  if (escaped) return pathFor(escaped, test).replace(/[@&]/g, "\\$&");
  return NAMED[whole](test);
}

/** What becomes of `%T` and its variants in a release that has ended them. */
function withoutTemporaryFolder(written: string, { release }: Config): string {
  if (written !== "%T" || !suiteHas(release, "temporaryFolderError")) return written;
  throw new InputError(`%T is no longer supported in lit ${release}. Make a folder with 'mkdir -p %t', and use that`);
}

/** A path stays one word whatever it holds: it is quoted to suit the quotes that are open where it lands. */
export function expandPaths(text: string, test: TestPaths, config: Config): string {
  const quotes = new QuoteTracker(text, config.shell);
  return text.replace(STANDARD, (whole: string, plain: string, real: string, escaped: string, offset: number) =>
    (plain ?? real ?? escaped) === "T" && !suiteHas(config.release, "temporaryFolderSubstitution")
      ? withoutTemporaryFolder(whole, config)
      : quotes.literalAt(offset, valueOf([whole, plain, real, escaped], test)).replaceAll("%", PERCENT),
  );
}
