// The RUN lines that checks are generated from: `llc … | FileCheck …`, as for LLVM's script.
import { basename, dirname } from "node:path";
import { llcFor } from "../../runner/config/programs.ts";
import { prefixesOf } from "../../runner/lint/prefixes.ts";
import type { Config } from "../../runner/model.ts";
import type { Script } from "../../runner/script/parse.ts";
import type { TestPaths } from "../../runner/script/paths.ts";
import { type Command, parseRunLine, splitWords } from "../../runner/script/pipelines.ts";
import { escapeRegex } from "../../runner/script/python-regex.ts";
import { expandScript, type RunLine } from "../../runner/script/substitute.ts";
import { expandWord } from "../../runner/shell/glob.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { findProgram } from "../../support/process/executables.ts";
import type { SourceRange } from "../../support/source.ts";

export interface FileCheckCall {
  readonly range: SourceRange;
  readonly fileCheckArgs: readonly string[];
  readonly prefixes: readonly string[];
}

/** A command that comes before llc in its pipeline. */
export interface InputCommand {
  /** `builtin`, or a program's path. */
  readonly program: string;
  readonly args: readonly string[];
  /** The file that `<` names. */
  readonly inputPath?: string;
}

export interface RunLineForm {
  /** As in `sed … | llc … | FileCheck …`. */
  readonly takesCommandsBefore: boolean;
  /** The name of another program that counts as llc. */
  readonly tool?: string;
}

export interface LlcRun extends FileCheckCall {
  /** `builtin`, or a program's path. */
  readonly program: string;
  /** Without the test's path: the test comes on stdin. */
  readonly args: readonly string[];
  /** If there are any, llc reads their output in place of the test. */
  readonly commandsBefore: readonly InputCommand[];
  /** The RUN line names the test, which llc then calls by its path and not `<stdin>`. */
  readonly namesTest: boolean;
  /** It names the test, or redirects from it. */
  readonly readsTest: boolean;
  readonly mergesStderr: boolean;
}

interface LinePatterns {
  /** The only form that LLVM's script takes, before substitution. It leaves the prefixes of other RUN lines alone. */
  readonly plain: RegExp;
  /** A line that may name its llc by a path or a substitution. */
  readonly named: RegExp;
  /** Matched after substitution. */
  readonly piped: RegExp;
}

function patternsOf({ takesCommandsBefore, tool = "llc" }: RunLineForm): LinePatterns {
  const start = takesCommandsBefore ? String.raw`(?:^|\|)` : "^";
  const llc = `(?:llc|${escapeRegex(tool)})`;
  return {
    plain: new RegExp(String.raw`${start}\s*(?:mirlit +)?${llc} [^|]*\|\s*(?:mirlit +)?FileCheck `),
    named: new RegExp(String.raw`${start}\s*(?:%(?!if\b)|(?:mirlit +|\S*)${llc})`),
    piped: new RegExp(String.raw`${start}[^|]*\|\s*(?:mirlit +|\S*/|["'][^|]*/)?FileCheck["']? `),
  };
}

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

function nameOf(command: Command): string {
  const [word, next = ""] = wordsOf(command);
  return basename(word) === "mirlit" ? next : basename(word);
}

function inputCommand(command: Command, line: RunLine, cwd: string, config: Config): InputCommand {
  const [word, ...args] = command.words.flatMap((each) => expandWord(each, cwd));
  const isLlc = LLC_NAME.test(basename(word));
  const program = isLlc ? programOn(line, word, cwd, config) : findProgram(word, cwd, config.environment.PATH);
  if (program === undefined) throw new InputError(`there is no program '${word}'`, line.range);
  const output = command.redirects.find(({ operator, target }) => operator !== "<" && target.text !== "/dev/null");
  if (output) throw new InputError(`a command before llc cannot have the redirect '${output.operator}'`, line.range);
  const input = command.redirects.find(({ operator }) => operator === "<");
  return { program, args, inputPath: input && pathFrom(cwd, input.target.text) };
}

function llcRun(line: RunLine, form: RunLineForm, test: TestPaths, config: Config): LlcRun[] {
  const { range } = line;
  const cwd = dirname(test.execPath);
  const { pipeline } = parseRunLine(line)[0];
  const at = pipeline.findIndex((command) => nameOf(command) === "FileCheck") - 1;
  if (at < 0 || (at > 0 && !form.takesCommandsBefore)) return [];
  const [llc, fileCheck] = pipeline.slice(at);
  if (!LLC_NAME.test(nameOf(llc)) && nameOf(llc) !== form.tool) return [];
  const [word, ...rest] = wordsOf(llc);
  const isMirlit = basename(word) === "mirlit";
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
  const readsTest = redirected !== undefined || rest.some(isTest);
  const checker = wordsOf(fileCheck);
  return [
    {
      range,
      program,
      args: [...withPlainOutput(args, mergesStderr), ...language],
      commandsBefore: readsTest ? [] : pipeline.slice(0, at).map((command) => inputCommand(command, line, cwd, config)),
      namesTest: rest.some(isTest),
      readsTest,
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

export function readRunLines(script: Script, test: TestPaths, config: Config, form: RunLineForm): RunLines {
  const { plain, named, piped } = patternsOf(form);
  const lines = expandScript(script, test, { ...config, preamble: [] });
  const written = new Map(script.directives.map(({ range, text }) => [range, text]));
  const isWritten = (pattern: RegExp, line: RunLine): boolean => pattern.test(written.get(line.range) ?? "");
  // LLVM's script does nothing with a test that has no plain line, so there we may go further.
  const hasPlain = lines.some((line) => isWritten(plain, line));
  const runs = lines.flatMap((line) =>
    (!hasPlain || isWritten(named, line)) && piped.test(line.command) ? llcRun(line, form, test, config) : [],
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
