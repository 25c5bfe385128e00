import { constants } from "node:os";
import { findProgram, lacksInterpreter } from "../support/process/executables.ts";
import { runProgramSync } from "../support/process/spawn.ts";
import type { ExitStatus, Output, Tool, ToolContext } from "../support/tool.ts";

export const QUIET_CRASH = { LLVM_DISABLE_CRASH_REPORT: "1", LLVM_DISABLE_SYMBOLIZATION: "1" } as const;

/** LLVM takes these two exit codes to mean that the program could not be run, and treats that like a crash. */
const NOT_RUN: Readonly<Record<number, string>> = {
  126: "Program could not be executed",
  127: "No such file or directory",
};

const SIGNAL_DESCRIPTIONS: Readonly<Record<number, string>> = {
  [constants.signals.SIGABRT]: "Aborted",
  [constants.signals.SIGBUS]: "Bus error",
  [constants.signals.SIGFPE]: "Floating point exception",
  [constants.signals.SIGILL]: "Illegal instruction",
  [constants.signals.SIGKILL]: "Killed",
  [constants.signals.SIGPIPE]: "Broken pipe",
  [constants.signals.SIGSEGV]: "Segmentation fault",
  [constants.signals.SIGTERM]: "Terminated",
  [constants.signals.SIGTRAP]: "Trace/breakpoint trap",
};

/** What LLVM's `not` makes of its program's status. */
export function invertStatus(status: ExitStatus, expectsCrash: boolean, stderr: Output): ExitStatus {
  const crash = status < 0 ? (SIGNAL_DESCRIPTIONS[-status] ?? `Signal ${-status}`) : NOT_RUN[status];
  if (crash) stderr.write(`error: ${crash}\n`);
  return (expectsCrash ? crash : !crash && status !== 0) ? 0 : 1;
}

export function notFoundMessage(name: string): string {
  return `error: unable to find \`${name}' in PATH: No such file or directory\n`;
}

function statusOfProgram(path: string, name: string, { args, cwd, env }: ToolContext): ExitStatus {
  try {
    return lacksInterpreter(path) ? 126 : runProgramSync(path, args, { argv0: name, cwd, env, stdio: "inherit" });
  } catch {
    return 126;
  }
}

/** `mirlit not [--crash] PROGRAM ARGS…`. In a RUN line the shell does this itself. */
export async function not(cx: ToolContext, tools: Readonly<Record<string, Tool>>): Promise<ExitStatus> {
  const expectsCrash = cx.args[0] === "--crash";
  const [name, ...args] = cx.args.slice(Number(expectsCrash));
  if (name === undefined) {
    cx.stderr.write("usage: not [--crash] PROGRAM [ARGUMENT...]\n");
    return 1;
  }
  const env = expectsCrash ? { ...QUIET_CRASH, ...cx.env } : cx.env;
  const path = findProgram(name, cx.cwd, env.PATH);
  if (path === undefined) {
    if (!["FileCheck", "not", "count", "split-file"].includes(name)) {
      cx.stderr.write(notFoundMessage(name));
      return 1;
    }
    return invertStatus(await tools[name]({ ...cx, args, env }), expectsCrash, cx.stderr);
  }
  return invertStatus(statusOfProgram(path, name, { ...cx, args, env }), expectsCrash, cx.stderr);
}
