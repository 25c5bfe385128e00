// What the internal shell may run for a suite that asks for bash: only what is known to mean the same in both.

import { basename } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { isExecutable, lacksInterpreter, statusOfFile } from "../../support/process/executables.ts";
import type { Environment } from "../../support/tool.ts";
import { type Command, parseCommandLine } from "../script/pipelines.ts";
import type { RunLine } from "../script/substitute.ts";
import type { Stage } from "./plan.ts";

/** Plain characters, operators, and quotes with nothing to expand in them. */
const COMMON_SYNTAX = /^(?:[\w \t@%+=:,./^|&;<>-]|[^\s\0-\x7f]|'[^']*'|"[^"$`\\]*")*$/;
/** Past this, the pattern above might run out of stack. */
const LONGEST_LINE = 100_000;

/** Bash's keywords and built-ins, but for the three that the internal shell has too. */
const BASH_WORDS = new Set(
  `! . : [ alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare dirs disown do
  done elif else enable esac eval exec exit export fc fg fi for function getopts hash help history if in jobs kill let local
  logout mapfile popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test then time
  times trap type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);
const COMMON_REDIRECTS = new Set(["<", ">", ">>", "2>", "2>>", "&>"]);

/** Variables that change what bash does, or define its functions. */
const BASH_SETTINGS = /^(?:BASH.*|SHELLOPTS|POSIXLY_CORRECT|EXECIGNORE)$/;

/** The arguments of `env` as every version reads them: `-u NAME`s, then assignments, then a program. PATH stays. */
const COMMON_ENV = /^(?:-u\0(?!PATH\0)[A-Za-z_]\w*\0)*(?:(?!PATH=)[A-Za-z_]\w*=[^\0]*\0)*[^-=\0][^=\0]*\0/;

function hasCommonWords([first, ...args]: readonly string[]): boolean {
  if (BASH_WORDS.has(first) || /^%|=/.test(first)) return false;
  if (first === "echo" && args[0]?.startsWith("-")) return false;
  return [first, ...args].every((word, index) => {
    const rest = args.slice(index);
    if (word === "env") return COMMON_ENV.test(`${rest.join("\0")}\0`);
    if (basename(word) !== "not") return true;
    return !["", "!"].includes(rest.at(rest[0] === "--crash" ? 1 : 0) ?? "");
  });
}

function hasCommonRedirects({ redirects }: Command): boolean {
  return redirects.every(({ operator, target: { text } }) =>
    operator === "2>&" ? text === "1" : COMMON_REDIRECTS.has(operator) && !/^\/(?:dev\/(?!null$)|proc\/)/.test(text),
  );
}

/** Whether the command before it then gets SIGPIPE is a race, so that is left to bash. */
function ignoresPipe({ words, redirects }: Command): boolean {
  return (
    redirects.some(({ operator }) => operator === "<") ||
    words.some(({ text }) => /^(?:echo|true|false|--?input-file(?:=.*)?)$/.test(text))
  );
}

function isCommonCommand(command: Command, index: number): boolean {
  return (
    hasCommonWords(command.words.map(({ text }) => text)) &&
    hasCommonRedirects(command) &&
    (index === 0 || !ignoresPipe(command))
  );
}

/** Judged by its text. Such a line leaves the shell's state alone, so any one pipeline of it can still go to bash. */
export function lineMeansTheSame(line: string): boolean {
  if (line.length > LONGEST_LINE || !COMMON_SYNTAX.test(line) || line.includes("%{readfile:")) return false;
  try {
    return parseCommandLine(line).every(
      ({ operator, pipeline }) => operator !== "&" && pipeline.every(isCommonCommand),
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function scriptMeansTheSame(lines: readonly RunLine[], env: Environment): boolean {
  if (env.PATH === undefined || Object.keys(env).some((name) => BASH_SETTINGS.test(name))) return false;
  return lines.every(({ command }) => lineMeansTheSame(command));
}

/** Judged just before it runs, by the files that it uses: its program, and the targets of its redirects. */
export function stageMeansTheSame({ command, program, isMissing }: Stage, cwd: string): boolean {
  if (isMissing && command.words.some(({ text }) => text === "env")) return false;
  if (typeof program === "string" && (!isExecutable(program) || lacksInterpreter(program))) return false;
  return command.redirects.every(
    ({ operator, target: { text } }) =>
      operator === "2>&" || text === "/dev/null" || statusOfFile(pathFrom(cwd, text))?.isFile() !== false,
  );
}
