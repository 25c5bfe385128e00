// The substitutions that every test has: %s, %t and the like.
import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, join, sep } from "node:path";
import { makeFolder, orInputError } from "../../support/files.ts";
import type { Config, Test } from "../model.ts";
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

/** A path stays one word whatever it holds: it is quoted to suit the quotes that are open where it lands. */
export function expandPaths(text: string, test: TestPaths, shell: Config["shell"]): string {
  const quotes = new QuoteTracker(text, shell);
  return text.replace(STANDARD, (whole: string, plain: string, real: string, escaped: string, offset: number) =>
    quotes.literalAt(offset, valueOf([whole, plain, real, escaped], test)).replaceAll("%", PERCENT),
  );
}
