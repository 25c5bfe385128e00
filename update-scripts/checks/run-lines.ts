// The RUN lines that checks are generated from: `llc … | FileCheck …`, as for LLVM's script.
import { basename } from "node:path";
import { llcFor } from "../../runner/config/programs.ts";
import type { Config } from "../../runner/model.ts";
import type { Script } from "../../runner/script/parse.ts";
import type { TestPaths } from "../../runner/script/paths.ts";
import { expandScript, type RunLine } from "../../runner/script/substitute.ts";
import { type Command, parseRunLine } from "../../runner/shell/parse.ts";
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
const EXPANDED_LLC = /^(?:mirlit +|\S*\/)?llc [^|]*\|\s*(?:mirlit +|\S*\/)?FileCheck /;

const wordsOf = (command: Command): string[] => command.words.map((word) => word.text);

function prefixesOf(fileCheck: Command): string[] {
  const given = [
    ...wordsOf(fileCheck)
      .join(" ")
      .matchAll(/ --?check-prefix(?:es)?[= ](\S+)/g),
  ];
  return given.length > 0 ? given.flatMap(([, list]) => list.split(",")) : ["CHECK"];
}

/** We read llc's output from a socket, which cannot be opened again by name. */
function withPlainOutput(args: readonly string[], { redirects }: Command): string[] {
  const isMerged = redirects.some(({ operator, target }) => operator === "2>&" && target.text === "1");
  const piped = isMerged ? /^(--?o=)?\/dev\/std(?:out|err)$/ : /^(--?o=)?\/dev\/stdout$/;
  return args.map((arg, index) =>
    /^--?o(=|$)/.test(arg.includes("=") ? arg : (args[index - 1] ?? "")) ? arg.replace(piped, "$1-") : arg,
  );
}

function llcRun(line: RunLine, test: TestPaths, config: Config, cwd: string): LlcRun[] {
  const { range } = line;
  const [llc, fileCheck] = parseRunLine(line)[0].pipeline;
  if (!fileCheck) return [];
  const [word, ...rest] = wordsOf(llc);
  const args = rest.slice(basename(word) === "mirlit" ? 1 : 0).filter((arg) => arg !== test.sourcePath);
  const redirected = llc.redirects.find(({ operator }) => operator === "<")?.target.text;
  if (redirected !== undefined && redirected !== test.sourcePath) {
    throw new InputError("llc must read the test itself, since the checks go into its functions", range);
  }
  const program = llcFor(word, cwd, config);
  if (program === undefined) {
    throw new InputError("this suite's config gives no llc: pass --llc-binary=PATH or --llc=builtin", range);
  }
  const language = test.sourcePath.endsWith(".mir") && !args.some((arg) => /^--?x(=|$)/.test(arg)) ? ["-x", "mir"] : [];
  return [{ range, program, args: [...withPlainOutput(args, llc), ...language], prefixes: prefixesOf(fileCheck) }];
}

export function llcRuns(script: Script, test: TestPaths, config: Config, cwd: string): LlcRun[] {
  const expand = (directives: Script["directives"]): RunLine[] =>
    expandScript({ ...script, directives }, test, { ...config, preamble: [] });
  const plain = expand(script.directives.filter(({ keyword, text }) => keyword !== "RUN:" || CHECKED_LLC.test(text)));
  // LLVM's script does nothing with a test that reaches llc only through substitutions, so there we may go further.
  const lines =
    plain.length > 0 ? plain : expand(script.directives).filter(({ command }) => EXPANDED_LLC.test(command));
  return lines.flatMap((line) => llcRun(line, test, config, cwd));
}

/** Without a triple a real llc compiles for its host, and the checks would pass on no other. */
export function namesTarget({ args }: LlcRun, { file }: Script): boolean {
  return args.some((arg) => /^--?(?:mtriple|march)(?:=|$)/.test(arg)) || /^\s*target\s+triple\s*=/m.test(file.text);
}
