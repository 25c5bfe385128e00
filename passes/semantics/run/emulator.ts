// Chooses what runs a target's code: the user's emulator, else this machine, else qemu.
import { machine, type } from "node:os";
import { InputError } from "../../../support/diagnostics.ts";
import { findProgram } from "../../../support/process/executables.ts";
import { runProgram } from "../../../support/process/run.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { RUN_SECONDS } from "./limits.ts";

export interface Emulator {
  /** Empty for this machine itself. */
  readonly command: readonly string[];
  /** 702 for 7.2. Absent unless it is qemu. */
  readonly qemu?: number;
}

export class NoEmulatorError extends InputError {}

export async function findEmulator(
  architecture: string,
  given: readonly string[] | undefined,
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
): Promise<Emulator> {
  if (given === undefined && type() === "Linux" && machine() === architecture) return { command: [] };
  const qemu = ["", "-static"].map((end) => findProgram(`qemu-${architecture}${end}`, cwd, env.PATH)).find(Boolean);
  const command = given ?? (qemu && [qemu]);
  if (!command) {
    const advice = `install qemu-${architecture} (the package qemu-user on Debian and Ubuntu), or give --emulator=COMMAND`;
    throw new NoEmulatorError(`this machine cannot run ${architecture} code: ${advice}`);
  }
  const [program, ...args] = command;
  const call = { args: [...args, "--version"], cwd, env, stdin: "" };
  // Another emulator may take that for a file, or wait.
  const { stdout } = await runProgram(program, call, AbortSignal.timeout(1000 * RUN_SECONDS)).catch((error) => {
    if (error instanceof InputError) throw new NoEmulatorError(error.message);
    return { stdout: "" };
  });
  const [, major, minor] = /^qemu\S* version (\d+)\.(\d+)/im.exec(stdout) ?? [];
  return { command, qemu: major ? 100 * Number(major) + Number(minor) : undefined };
}
