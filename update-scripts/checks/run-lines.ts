// The RUN lines that checks are generated from: `llc … | FileCheck …`, as for LLVM's script.
import { basename, dirname } from "node:path";
import { llcFor } from "../../runner/config/programs.ts";
import { prefixesOf } from "../../runner/lint/prefixes.ts";
import type { Config } from "../../runner/model.ts";
import type { Script } from "../../runner/script/parse.ts";
import type { TestPaths } from "../../runner/script/paths.ts";
import { type Command, parseRunLine, splitWords } from "../../runner/script/pipelines.ts";
import { expandScript, type RunLine } from "../../runner/script/substitute.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import type { SourceRange } from "../../support/source.ts";

export interface FileCheckCall {
  readonly range: SourceRange;
  readonly fileCheckArgs: readonly string[];
  readonly prefixes: readonly string[];
}

export interface LlcRun extends FileCheckCall {
  /** `builtin`, or a program's path. */
  readonly program: string;
  /** Without the test's path: the test comes on stdin. */
  readonly args: readonly string[];
  /** The RUN line names the test, which llc then calls by its path and not `<stdin>`. */
  readonly namesTest: boolean;
  readonly mergesStderr: boolean;
}

/** The only form that LLVM's script takes, before substitution. It leaves the prefixes of other RUN lines alone. */
const PLAIN_LLC = /^\s*(?:mirlit +)?llc [^|]*\|\s*(?:mirlit +)?FileCheck /;
/** A line that may name its llc by a path or a substitution. */
const NAMED_LLC = /^\s*(?:%(?!if\b)|\S*llc)/;
/** Matched after substitution. */
const PIPED = /^[^|]*\|\s*(?:mirlit +|\S*\/|["'][^|]*\/)?FileCheck["']? /;
const LLC_NAME = /^(?:[\w.-]+-)?llc(?:-[\w.]+)?$/;

const wordsOf = (command: Command): string[] => command.words.map((word) => word.text);

function programOn({ range }: RunLine, word: string, cwd: string, config: Config): string {
  const isOverridden = basename(word) !== "mirlit" && config.forcedTools.includes("llc") && config.llc !== "external";
  const program = isOverridden ? config.llc : llcFor(word, cwd, config);
  if (program !== undefined) return program;
  const lack = word === "llc" ? "this suite's config gives no llc" : `there is no program '${word}'`;
  throw new InputError(`${lack}: pass --llc-binary=PATH or --llc=builtin`, range);
}

/** We read llc's output from a socket, which cannot be opened again by name. */
function withPlainOutput(args: readonly string[], isMerged: boolean): string[] {
  const piped = isMerged ? /^(--?o=)?\/dev\/std(?:out|err)$/ : /^(--?o=)?\/dev\/stdout$/;
  return args.map((arg, index) =>
    /^--?o(=|$)/.test(arg.includes("=") ? arg : (args[index - 1] ?? "")) ? arg.replace(piped, "$1-") : arg,
  );
}

function llcRun(line: RunLine, test: TestPaths, config: Config, cwd: string): LlcRun[] {
  const { range } = line;
  if (!PIPED.test(line.command)) return [];
  const [llc, fileCheck] = parseRunLine(line)[0].pipeline;
  if (!fileCheck) return [];
  const [word, ...rest] = wordsOf(llc);
  const isMirlit = basename(word) === "mirlit";
  if (!LLC_NAME.test(isMirlit ? (rest.at(0) ?? "") : basename(word))) return [];
  const isTest = (path: string): boolean =>
    path.endsWith(basename(test.sourcePath)) && pathFrom(cwd, path) === test.sourcePath;
  const args = rest.slice(Number(isMirlit)).filter((arg) => !isTest(arg));
  const redirected = llc.redirects.find(({ operator }) => operator === "<")?.target.text;
  if (redirected !== undefined && !isTest(redirected)) {
    throw new InputError("llc must read the test itself, since the checks go into its functions", range);
  }
  const program = programOn(line, word, cwd, config);
  const language = test.sourcePath.endsWith(".mir") && !args.some((arg) => /^--?x(=|$)/.test(arg)) ? ["-x", "mir"] : [];
  const mergesStderr = llc.redirects.some(({ operator, target }) => operator === "2>&" && target.text === "1");
  const checker = wordsOf(fileCheck);
  return [
    {
      range,
      program,
      args: [...withPlainOutput(args, mergesStderr), ...language],
      namesTest: rest.some(isTest),
      mergesStderr,
      fileCheckArgs: checker.slice(checker[0] === "mirlit" ? 2 : 1),
      prefixes: prefixesOf(checker.join(" ")),
    },
  ];
}

export interface RunLines {
  readonly runs: readonly LlcRun[];
  /** The calls of FileCheck on any other RUN line. */
  readonly others: readonly FileCheckCall[];
}

const SETS_PATH = /(?:^|[;&]|\bexport)\s*PATH=/;

export function readRunLines(script: Script, test: TestPaths, config: Config): RunLines {
  const cwd = dirname(test.execPath);
  const lines = expandScript(script, test, { ...config, preamble: [] });
  const written = new Map(script.directives.map(({ range, text }) => [range, text]));
  const isWritten = (form: RegExp, line: RunLine): boolean => form.test(written.get(line.range) ?? "");
  // LLVM's script does nothing with a test that has no plain line, so there we may go further.
  const hasPlain = lines.some((line) => isWritten(PLAIN_LLC, line));
  const runs = lines.flatMap((line) =>
    !hasPlain || isWritten(NAMED_LLC, line) ? llcRun(line, test, config, cwd) : [],
  );
  const setsPath = lines.find(({ command }) => SETS_PATH.test(command));
  if (setsPath && !config.forcedTools.includes("llc") && runs.some(({ range }) => range.start > setsPath.range.start))
    throw new InputError(
      "this line may change which llc the test runs: name it with --llc-binary=PATH",
      setsPath.range,
    );
  const others = lines
    .filter(({ range }) => !runs.some((run) => run.range === range))
    .flatMap(({ command, range }) =>
      (`${command} | ${written.get(range)}`.match(/FileCheck(?:'[^']*'|"[^"]*"|[^|])*/g) ?? []).map((call) => ({
        range,
        fileCheckArgs: splitWords(call).slice(1),
        prefixes: prefixesOf(call),
      })),
    );
  return { runs, others };
}

/** Without a triple a real llc compiles for its host, and the checks would pass on no other. */
export function namesTarget({ args }: LlcRun, { file }: Script): boolean {
  return args.some((arg) => /^--?(?:mtriple|march)(?:=|$)/.test(arg)) || /^\s*target\s+triple\s*=/m.test(file.text);
}
