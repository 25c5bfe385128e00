// Works out what a command runs: takes off `env` and `not`, and decides between a built-in and a program.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { loadsHooks } from "../../support/target-settings.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { HELPERS, programFor } from "../config/programs.ts";
import { notFoundMessage, QUIET_CRASH } from "../not.ts";
import type { Command } from "../script/pipelines.ts";
import { assignVariables, BUILTINS, echo, printEnvironment } from "./builtins.ts";
import { cat } from "./cat.ts";
import { diff } from "./diff.ts";
import { expandWord } from "./glob.ts";
import { shimFolder, withShims } from "./shims.ts";
import { type Shell, ShellError } from "./state.ts";

/** The last two are LLVM's program. As from lit 22 on, neither `not` takes a crash for the failure that it expects. */
export type Negation = "!" | "lit's not" | "not" | "not --crash";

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
  /** There is no such program, and the function only says so. */
  readonly isMissing?: boolean;
  /** It is the shell's own command, such as `mkdir`, and stands for no program. */
  readonly isShellsOwn?: boolean;
  /** The path is a shim, which runs the built-in tool in a process of its own. */
  readonly isShim?: boolean;
}

type Program = Pick<Stage, "program" | "isMissing" | "isShim">;

export function unwrap(command: Command, shell: Pick<Shell, "config" | "cwd" | "env">): Invocation {
  const { config, cwd } = shell;
  let args = command.words.flatMap((word) => expandWord(word, cwd));
  let env = shell.env;
  let negations: Negation[] = [];
  while (args.length > 0) {
    const name = args[0];
    if (name === "env") {
      const changed = { ...env };
      args = args.slice(1 + assignVariables(changed, args.slice(1)));
      env = changed;
      continue;
    }
    const rest = args.slice(name === "mirlit" ? 2 : 1);
    const expectsCrash = name !== "!" && rest[0] === "--crash";
    const isShellsOwn = config.shell === "internal" && (name === "!" || (name === "not" && !expectsCrash));
    const isBuiltIn =
      name === "mirlit"
        ? args[1] === "not"
        : basename(name) === "not" && programFor(name, cwd, env.PATH ?? shell.env.PATH, config) === "builtin";
    if (!isShellsOwn && !isBuiltIn) break;
    args = rest.slice(Number(expectsCrash));
    if (args.length === 0) throw new ShellError(`Error: '${name}' requires a subcommand`);
    if (expectsCrash || !isShellsOwn || negations.includes("not")) negations.push(expectsCrash ? "not --crash" : "not");
    else negations.push(name === "!" ? "!" : "lit's not");
  }
  const hasOwnEnvironment = env !== shell.env;
  if (negations.includes("not --crash")) {
    negations = negations.map((each) => (each === "not --crash" ? each : "not"));
    env = { ...QUIET_CRASH, ...env };
  }
  return { env, hasOwnEnvironment, negations, args };
}

export function failing(message: string, status: ExitStatus): InProcess {
  return (cx) => (cx.stderr.write(message), status);
}

/** lit runs these as programs, so a bad option fails the command and not the script. */
function asProgram(tool: InProcess): InProcess {
  return async (cx) => {
    try {
      return await tool(cx);
    } catch (error) {
      if (!(error instanceof ShellError && error.message.startsWith("Unsupported"))) throw error;
      return failing(`${error.message}\n`, 1)(cx);
    }
  };
}

const FILE_TOOLS: Readonly<Record<string, InProcess>> = { cat: asProgram(cat), diff: asProgram(diff) };

const BASH_BUILTINS: Readonly<Record<string, InProcess>> = { echo, true: () => 0, false: () => 1 };

/** The commands of `mirlit` that may load a hooks module, and otherwise keep nothing from one call to the next. */
const TARGET_TOOLS = ["llc", "rules", "equiv", "gaps", "fuzz"];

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
  return {
    env,
    negations,
    args,
    command: isEcho ? command : { ...command, redirects: [] },
    name,
    program,
    isShellsOwn: true,
  };
}

function missingProgram({ args: [word], negations }: Invocation, shell: Shell): InProcess {
  const hint = word === "llc" ? "\nThis suite's config gives no llc. Pass --llc=builtin or --llc=PATH." : "";
  if (negations.at(-1)?.startsWith("not")) return failing(notFoundMessage(word) + hint, Number.NaN);
  if (shell.config.shell === "bash") return failing(`${word}: command not found${hint}\n`, 127);
  throw new ShellError(`'${word}': command not found${hint}`);
}

/** The shell's own version of a system program, where it is sure to do the same. */
function builtinVersion({ args, negations, hasOwnEnvironment }: Invocation, shell: Shell): InProcess | undefined {
  const [word] = args;
  if (shell.config.shell === "bash") {
    const isFirstWord = negations.length === 0 && !hasOwnEnvironment;
    return isFirstWord && Object.hasOwn(BASH_BUILTINS, word) ? BASH_BUILTINS[word] : undefined;
  }
  // Every echo agrees on these arguments.
  if (word === "echo" && !args[args[1] === "-n" ? 2 : 1]?.startsWith("-")) return echo;
  // A device may be endless, or stand for a stream of the command's own, so the system's program reads it.
  const readsFiles =
    Object.hasOwn(FILE_TOOLS, word) && !args.some((arg) => /^\/(?:dev\/(?!null$|shm\/)|proc\/)/.test(arg));
  return readsFiles ? FILE_TOOLS[word] : undefined;
}

function ownVariables({ env }: Shell): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("MIRLIT_")));
}

function builtInTool(name: string, invocation: Invocation, { processes, config, tools, restrictions }: Shell): Program {
  // In the worker, these paths would name its own streams.
  const namesStream = invocation.args.some((arg) => /\/(?:dev\/std(?:in|out|err)|fd\/\d+)$/.test(arg));
  const runsUsersCode = TARGET_TOOLS.includes(name) ? loadsHooks(invocation) : !HELPERS.includes(name);
  if (!namesStream && !runsUsersCode && !restrictions.limits?.["-f"]) return { program: tools[name] };
  return { program: `${shimFolder(processes.scratch, config)}/mirlit`, isShim: true };
}

/** A stage's status is NaN if LLVM's `not` would fail to find its program. */
export function planStage(invocation: Invocation, command: Command, isAlone: boolean, shell: Shell): Stage {
  const { env, negations, args } = invocation;
  const { config, cwd } = shell;
  const word = args.at(0);
  if (word === undefined) return { env, negations, args: ["env"], command, name: "env", program: printEnvironment };
  if (config.shell === "internal" && Object.hasOwn(BUILTINS, word) && (isAlone || word !== "echo")) {
    return shellBuiltin(invocation, command, isAlone, shell);
  }
  // As in lit, `cd` checks nothing, and the next program cannot start. A built-in tool must fail likewise.
  if (!existsSync(cwd)) throw new ShellError(`Could not create process (${word}) due to: there is no folder '${cwd}'`);

  const stage = { env, negations, args, command, name: basename(word) };
  const program = builtinVersion(invocation, shell) ?? programFor(word, cwd, env.PATH ?? shell.env.PATH, config);
  if (program === undefined) return { ...stage, program: missingProgram(invocation, shell), isMissing: true };
  if (typeof program === "string" && program !== "builtin" && config.shell === "bash") {
    // Bash sets these two for each program that it starts.
    return { ...stage, program, env: { ...env, SHLVL: `${(Number(env.SHLVL) || 0) + 1}`, _: program } };
  }
  if (program !== "builtin") return { ...stage, program };
  const words = word === "mirlit" ? args.slice(1) : [stage.name, ...args.slice(1)];
  const name = words.at(0) ?? word;
  // The suite's targets and release reach a built-in tool through variables, which `env -i` must not take from it.
  const toolEnv = invocation.hasOwnEnvironment ? { ...ownVariables(shell), ...env } : env;
  const tool = builtInTool(name, { ...invocation, env: toolEnv }, shell);
  // `--llc=llc` must find the test's llc, as a script would.
  const findsLlc = !tool.isShim && name !== "llc" && TARGET_TOOLS.includes(name);
  const path = findsLlc && withShims(toolEnv.PATH ?? "", shell.processes.scratch, config);
  return {
    ...stage,
    ...tool,
    name,
    env: path ? { ...toolEnv, PATH: path } : toolEnv,
    args: tool.isShim ? ["mirlit", ...words] : words,
  };
}
