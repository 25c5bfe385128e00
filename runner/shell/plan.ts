// Works out what a command runs: takes off `env` and `not`, and decides between a built-in and a program.
import { existsSync } from "node:fs";
import { mirlit, TOOLS } from "../../config/tools.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { notFoundMessage, QUIET_CRASH } from "../not.ts";
import { assignVariables, BUILTINS, echo } from "./builtins.ts";
import { expandWord } from "./glob.ts";
import type { Command, Word } from "./parse.ts";
import { choiceFor, findProgram, shimFolder } from "./shims.ts";
import { type Shell, ShellError } from "./state.ts";

/** `flip` is the internal shell's own `not` and `!`. The others are LLVM's program, for which a crash is no failure. */
export type Negation = "flip" | "not" | "not --crash";

export interface Invocation {
  readonly env: Record<string, string>;
  readonly hasOwnEnvironment: boolean;
  /** Outermost first. */
  readonly negations: readonly Negation[];
  /** The program and its arguments. Empty after an `env` that names none. */
  readonly args: readonly string[];
}

export type InProcess = (cx: ToolContext) => ExitStatus | Promise<ExitStatus>;

export interface Stage extends Pick<Invocation, "env" | "negations" | "args"> {
  readonly command: Command;
  readonly name: string;
  /** A function, or a program's path. */
  readonly program: InProcess | string;
}

function basename(word: string): string {
  return word.includes("/") ? word.slice(word.lastIndexOf("/") + 1) : word;
}

function expandWords(words: readonly Word[], cwd: string): string[] {
  if (words.some((word) => word.glob !== undefined)) return words.flatMap((word) => expandWord(word, cwd));
  return words.map((word) => word.text);
}

export function unwrap(command: Command, shell: Pick<Shell, "config" | "cwd" | "env">): Invocation {
  let args = expandWords(command.words, shell.cwd);
  let env = shell.env;
  let negations: Negation[] = [];
  const isLit = shell.config.shell === "internal";
  while (args.length > 0) {
    const name = args[0];
    if (name === "env") {
      const changed = { ...env };
      args = args.slice(1 + assignVariables(changed, args.slice(1)));
      env = changed;
    } else if (name === "!" || basename(name) === "not" || (name === "mirlit" && args[1] === "not")) {
      args = args.slice(name === "mirlit" ? 2 : 1);
      const expectsCrash = name !== "!" && args[0] === "--crash";
      if (expectsCrash) args = args.slice(1);
      if (args.length === 0) throw new ShellError(`Error: '${name}' requires a subcommand`);
      const isShellsOwn = isLit && (name === "not" || name === "!") && !negations.includes("not");
      negations.push(expectsCrash ? "not --crash" : isShellsOwn ? "flip" : "not");
    } else {
      break;
    }
  }
  const hasOwnEnvironment = env !== shell.env;
  if (negations.includes("not --crash")) {
    negations = negations.map((each) => (each === "flip" ? "not" : each));
    env = { ...QUIET_CRASH, ...env };
  }
  return { env, hasOwnEnvironment, negations, args };
}

function failing(message: string, status: ExitStatus): InProcess {
  return (cx) => (cx.stderr.write(message), status);
}

/** lit runs these as programs, so a bad option fails the command and not the script. */
function asProgram(load: () => Promise<InProcess>): InProcess {
  return async (cx) => {
    try {
      return await (await load())(cx);
    } catch (error) {
      if (!(error instanceof ShellError && error.message.startsWith("Unsupported"))) throw error;
      return failing(`${error.message}\n`, 1)(cx);
    }
  };
}

const FILE_TOOLS: Readonly<Record<string, InProcess>> = {
  cat: asProgram(async () => (await import("./cat.ts")).cat),
  diff: asProgram(async () => (await import("./diff.ts")).diff),
};

function shellBuiltin(invocation: Invocation, command: Command, isAlone: boolean, shell: Shell): Stage {
  const { env, negations, args } = invocation;
  const name = args[0];
  if (invocation.hasOwnEnvironment) throw new ShellError(`Error: 'env' cannot call '${name}'`);
  if (negations.includes("not --crash")) throw new ShellError(`Error: 'not --crash' cannot call '${name}'`);
  if (!isAlone) throw new ShellError(`Unsupported: '${name}' cannot be part of a pipeline`);
  const isEcho = BUILTINS[name] === echo;
  if (isEcho && command.redirects.some(({ operator }) => operator !== ">" && operator !== ">>")) {
    throw new ShellError(`stdin and stderr redirects not supported for ${name}`);
  }
  const program: InProcess = (cx) => BUILTINS[name](cx, shell);
  return { env, negations, args, command: isEcho ? command : { ...command, redirects: [] }, name, program };
}

function missingProgram({ args: [word], negations }: Invocation, shell: Shell): InProcess {
  const hint = basename(word) === "llc" ? "\nThis suite's config gives no llc. Pass --llc=builtin or --llc=PATH." : "";
  if (negations.at(-1)?.startsWith("not")) return failing(notFoundMessage(word) + hint, Number.NaN);
  if (shell.config.shell === "bash") return failing(`${word}: command not found${hint}\n`, 127);
  throw new ShellError(`'${word}': command not found${hint}`);
}

function programFor(invocation: Invocation, name: string, shell: Shell): InProcess | string {
  const { args, env } = invocation;
  // Every echo agrees on these arguments.
  if (args[0] === "echo" && !args[args[1] === "-n" ? 2 : 1]?.startsWith("-")) return echo;
  // A device may be endless, or stand for a stream of the command's own, so the system's program reads it.
  const isFileTool = shell.config.shell === "internal" && Object.hasOwn(FILE_TOOLS, args[0]);
  if (isFileTool && !args.some((arg) => /^\/dev\/(?!null$|shm\/)/.test(arg))) return FILE_TOOLS[args[0]];
  const choice = choiceFor(name, shell.config);
  if (choice === "external") return findProgram(args[0], shell.cwd, env.PATH) ?? missingProgram(invocation, shell);
  if (choice !== "builtin") return choice;
  // In process, these paths would name the worker's own streams.
  if (args.some((arg) => arg.includes("/dev/") && /\/dev\/(?:std(?:in|out|err)|fd\/\d)$/.test(arg))) {
    return `${shimFolder(shell.processes.scratch, shell.config)}/${name}`;
  }
  return name === "mirlit" ? mirlit : TOOLS[name as keyof typeof TOOLS];
}

/** A stage's status is NaN if LLVM's `not` would fail to find its program. */
export function planStage(invocation: Invocation, pipeline: readonly Command[], index: number, shell: Shell): Stage {
  const { env, negations, args } = invocation;
  const command = pipeline[index];
  const word = args[0];
  const isAlone = pipeline.length === 1;
  if (shell.config.shell === "internal" && Object.hasOwn(BUILTINS, word) && (isAlone || word !== "echo")) {
    return shellBuiltin(invocation, command, isAlone, shell);
  }
  // As in lit, `cd` checks nothing, and the next program cannot start. A built-in tool must not get by.
  if (index === 0 && !existsSync(shell.cwd))
    throw new ShellError(`Could not create process (${word}) due to: there is no folder '${shell.cwd}'`);
  const name = basename(word);
  const program = programFor(invocation, name, shell);
  const subcommand = word === "mirlit" && typeof program !== "string" ? args[1] : undefined;
  if (subcommand !== "llc" && subcommand !== "FileCheck") return { env, negations, args, command, name, program };
  return { env, negations, args: args.slice(1), command, name: subcommand, program: TOOLS[subcommand] };
}
