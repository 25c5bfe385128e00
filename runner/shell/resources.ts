// The internal shell's `ulimit` and `umask`. As in lit, they bind the programs that it starts, and not the shell itself.
import { findProgram } from "../../support/process/executables.ts";
import type { ExitStatus, ToolContext } from "../../support/tool.ts";
import { type Restrictions, type Shell, ShellError } from "./state.ts";

/** By lit's option: prlimit's name for it, and the size of a unit in lit and in `sh`. */
const RESOURCES: Readonly<Record<string, { name: string; litUnit: bigint; shUnit: bigint }>> = {
  "-v": { name: "as", litUnit: 1024n, shUnit: 1024n },
  "-s": { name: "stack", litUnit: 1024n, shUnit: 1024n },
  "-n": { name: "nofile", litUnit: 1n, shUnit: 1n },
  "-f": { name: "fsize", litUnit: 1n, shUnit: 512n },
};

export function ulimit({ args }: ToolContext, shell: Shell): ExitStatus {
  if (args.length !== 2) throw new ShellError("'ulimit' requires two arguments");
  const [option, amount] = args;
  if (!/^(?:\d+|unlimited)$/.test(amount)) throw new ShellError(`Error: 'ulimit': '${amount}' is not a number`);
  if (!Object.hasOwn(RESOURCES, option)) throw new ShellError(`'ulimit' does not support option: ${option}`);
  shell.restrictions = { ...shell.restrictions, limits: { ...shell.restrictions.limits, [option]: amount } };
  return 0;
}

export function umask({ args }: ToolContext, shell: Shell): ExitStatus {
  if (args.length !== 1) throw new ShellError("'umask' supports only one argument");
  if (!/^[0-7]+$/.test(args[0])) throw new ShellError(`Error: 'umask': '${args[0]}' is not an octal number`);
  shell.restrictions = { ...shell.restrictions, umask: parseInt(args[0].slice(-3), 8) };
  return 0;
}

/** Node cannot set a child's limits, so a program that can goes first, and then becomes the real one. */
export function limitedCommand(limits: NonNullable<Restrictions["limits"]>, command: readonly string[]): string[] {
  const prlimit = findProgram("prlimit", "/");
  const settings = Object.entries(limits).map(([option, amount]) => {
    const { name, litUnit, shUnit } = RESOURCES[option];
    const scaled = amount === "unlimited" ? amount : (BigInt(amount) * litUnit) / (prlimit ? 1n : shUnit);
    return prlimit ? `--${name}=${scaled}` : `ulimit ${option} ${scaled} && `;
  });
  if (prlimit) return [prlimit, ...settings, "--", ...command];
  return ["/bin/sh", "-c", `${settings.join("")}exec "$@"`, "sh", ...command];
}
