// The RUN lines that checks are generated from: `llc … | FileCheck …`, as for LLVM's script.
import { basename } from "node:path";
import type { Config } from "../../runner/model.ts";
import type { Script } from "../../runner/script/parse.ts";
import type { TestPaths } from "../../runner/script/paths.ts";
import { expandScript, type RunLine } from "../../runner/script/substitute.ts";
import { type Command, parseCommandLine } from "../../runner/shell/parse.ts";
import { findProgram } from "../../runner/shell/shims.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";

export interface LlcRun {
  readonly range: SourceRange;
  /** `builtin`, or a program's path. */
  readonly program: string;
  /** Without the test's path: the test comes on stdin. */
  readonly args: readonly string[];
  readonly prefixes: readonly string[];
}

/** Of the line as written. With any other line left alone, we rewrite the same prefixes as LLVM's script does. */
const CHECKED_LLC = /^\s*(?:mirlit +)?llc [^|]*\|\s*(?:mirlit +)?FileCheck /;

const wordsOf = (command: Command): string[] => command.words.map((word) => word.text);

function prefixesOf(fileCheck: Command): string[] {
  const given = [
    ...wordsOf(fileCheck)
      .join(" ")
      .matchAll(/ --?check-prefix(?:es)?[= ](\S+)/g),
  ];
  return given.length > 0 ? given.flatMap(([, list]) => list.split(",")) : ["CHECK"];
}

function programFor(word: string, config: Config, cwd: string): string {
  if (word === "mirlit") return "builtin";
  const program = config.llc === "external" ? findProgram(word, cwd, config.environment.PATH) : config.llc;
  if (program === undefined)
    throw new InputError("this suite's config gives no llc: pass --llc-binary=PATH or --llc=builtin");
  return program;
}

function llcRun({ command, range }: RunLine, test: TestPaths, config: Config, cwd: string): LlcRun {
  try {
    const [llc, fileCheck] = parseCommandLine(command)[0].pipeline;
    if (!fileCheck) throw new InputError("llc's output must go straight to FileCheck");
    const [word, ...rest] = wordsOf(llc);
    const args = rest.slice(basename(word) === "mirlit" ? 1 : 0).filter((arg) => arg !== test.sourcePath);
    const redirected = llc.redirects.find(({ operator }) => operator === "<")?.target.text;
    if (redirected !== undefined && redirected !== test.sourcePath) {
      throw new InputError("llc must read the test itself, since the checks go into its functions");
    }
    const language =
      test.sourcePath.endsWith(".mir") && !args.some((arg) => /^--?x(=|$)/.test(arg)) ? ["-x", "mir"] : [];
    return {
      range,
      program: programFor(word, config, cwd),
      args: [...args, ...language],
      prefixes: prefixesOf(fileCheck),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, range) : error;
  }
}

export function llcRuns(script: Script, test: TestPaths, config: Config, cwd: string): LlcRun[] {
  const directives = script.directives.filter(({ keyword, text }) => keyword !== "RUN:" || CHECKED_LLC.test(text));
  const lines = expandScript({ ...script, directives }, test, { ...config, preamble: [] });
  return lines.map((line) => llcRun(line, test, config, cwd));
}

/** Without a triple a real llc compiles for its host, and the checks would pass on no other. */
export function namesTarget({ args }: LlcRun, { file }: Script): boolean {
  return args.some((arg) => /^--?(?:mtriple|march)(?:=|$)/.test(arg)) || /^\s*target\s+triple\s*=/m.test(file.text);
}
