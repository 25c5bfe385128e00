// The commands that lit runs inside its shell. They stand alone: not in a pipeline, and not under `env`.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { makeFolder, pathFrom, systemReason } from "../../support/files.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { ulimit, umask } from "./resources.ts";
import { type Shell, ShellError } from "./state.ts";

type Builtin = (cx: ToolContext, shell: Shell) => ExitStatus;
type Flags = NonNullable<ParseArgsConfig["options"]>;

export function posixOptions<const Options extends Flags>(
  name: string,
  args: readonly string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true });
  } catch (error) {
    const unknown = /^Unknown option '(.*?)'/.exec((error as Error).message)?.[1];
    throw new ShellError(
      `Unsupported: '${name}':  ${unknown ? `option ${unknown} not recognized` : (error as Error).message}`,
    );
  }
}

/** Applies the `-i`, `-u NAME` and `NAME=VALUE` arguments of `env` or `export`, and counts them. */
export function assignVariables(env: Record<string, string>, args: readonly string[]): number {
  for (let index = 0; index < args.length; index++) {
    const equals = args[index].indexOf("=");
    if (args[index] === "-u") delete env[args[++index]];
    else if (args[index] === "-i") for (const name of Object.keys(env)) delete env[name];
    else if (equals >= 0) env[args[index].slice(0, equals)] = args[index].slice(equals + 1);
    else return index;
  }
  return args.length;
}

function onlyArgument(name: string, args: readonly string[]): string {
  if (args.length !== 1) throw new ShellError(`'${name}' supports only one argument`);
  return args[0];
}

function forEachPath(
  name: string,
  paths: readonly string[],
  cx: ToolContext,
  act: (path: string, written: string) => void,
): ExitStatus {
  if (paths.length === 0) throw new ShellError(`Error: '${name}' is missing an operand`);
  let status = 0;
  for (const path of paths) {
    try {
      // An empty operand would resolve to the current folder.
      act(path && pathFrom(cx.cwd, path), path);
    } catch (error) {
      cx.stderr.write(`Error: '${name}' command failed, ${systemReason(error)}: '${path}'\n`);
      status = 1;
    }
  }
  return status;
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function interpretEscapes(text: string): string {
  return text.replace(
    /\\(?:([0-7]{1,3})|x(\p{AHex}{2})|u(\p{AHex}{4})|([abfnrtv\\'"]))/gu,
    (_, octal, byte, unit, letter) =>
      letter ? (ESCAPES[letter] ?? letter) : String.fromCharCode(parseInt(octal ?? byte ?? unit, octal ? 8 : 16)),
  );
}

export function echo({ args, stdout }: ToolContext): ExitStatus {
  let count = 0;
  while (args[count] === "-e" || args[count] === "-n") count++;
  const flags = args.slice(0, count);
  const text = args.slice(count).join(" ");
  stdout.write((flags.includes("-e") ? interpretEscapes(text) : text) + (flags.includes("-n") ? "" : "\n"));
  return 0;
}

/** `env` with no program. */
export function printEnvironment({ env, stdout }: ToolContext): ExitStatus {
  for (const name of Object.keys(env).sort()) stdout.write(`${name}=${env[name]}\n`);
  return 0;
}

function enter(folder: string, shell: Shell): void {
  shell.cwd = pathFrom(shell.cwd, folder);
  shell.env = { ...shell.env, PWD: existsSync(shell.cwd) ? realpathSync.native(shell.cwd) : shell.cwd };
}

export const BUILTINS: Readonly<Record<string, Builtin>> = {
  ":": () => 0,
  echo,
  "@echo": echo,
  ulimit,
  umask,
  cd({ args }, shell) {
    enter(onlyArgument("cd", args), shell);
    return 0;
  },
  pushd({ args }, shell) {
    shell.folderStack.push(shell.cwd);
    enter(onlyArgument("pushd", args), shell);
    return 0;
  },
  popd({ args }, shell) {
    if (args.length > 0) throw new ShellError("'popd' does not support arguments");
    const folder = shell.folderStack.pop();
    if (folder === undefined) throw new ShellError("popd: directory stack empty");
    enter(folder, shell);
    return 0;
  },
  export({ args }, shell) {
    const env = { ...shell.env };
    assignVariables(env, [onlyArgument("export", args)]);
    shell.env = env;
    return 0;
  },
  mkdir(cx) {
    const { values, positionals } = posixOptions("mkdir", cx.args, { p: { type: "boolean" } });
    // As in lit, a folder that is already there is no error.
    return forEachPath(
      "mkdir",
      positionals,
      cx,
      (path) => existsSync(path) || (values.p ? makeFolder : mkdirSync)(path),
    );
  },
  rm(cx) {
    const flag = { type: "boolean" } as const;
    const { values, positionals } = posixOptions("rm", cx.args, {
      f: flag,
      R: flag,
      recursive: { ...flag, short: "r" },
    });
    const recursive = values.recursive || values.R;
    return forEachPath("rm", positionals, cx, (path, written) => {
      if (!values.f) lstatSync(path);
      if (!recursive && existsSync(path) && lstatSync(path).isDirectory()) throw new Error("Is a directory");
      if (/\/\.?$/.test(written) && existsSync(path) && lstatSync(path).isSymbolicLink())
        throw new Error("Not a directory");
      rmSync(path, { recursive: true, force: true });
    });
  },
};
