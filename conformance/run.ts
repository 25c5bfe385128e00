// Runs programs, always under limits: LLVM's tools can loop and eat memory on odd input.
import { spawnSync } from "node:child_process";
import { InputError } from "../support/diagnostics.ts";
import { packagePath } from "../support/package.ts";

export const MIRLIT: readonly string[] = [process.execPath, packagePath("dist/mirlit.cjs")];

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Processor time for each process, so that a busy machine makes no false hang. */
  readonly cpuSeconds?: number;
}

export interface Finished {
  /** `null` after a signal, as when the time ran out. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** For a program that waits and so uses no processor time. */
const WALL_MILLISECONDS = 30 * 60_000;

export function run(command: readonly string[], { input = "", cwd, env, cpuSeconds = 600 }: RunOptions = {}): Finished {
  return spawnSync("sh", ["-c", `ulimit -t ${cpuSeconds}; ulimit -c 0; exec "$@"`, "sh", ...command], {
    input,
    cwd,
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1", ...env },
    encoding: "utf8",
    timeout: WALL_MILLISECONDS,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 30,
  });
}

/** For a step that the check cannot go on without. */
export function mustRun(command: readonly string[], options?: RunOptions): Finished {
  const finished = run(command, options);
  if (finished.status === 0) return finished;
  throw new InputError(`this failed: ${command.join(" ").slice(0, 400)}\n${finished.stderr.slice(-2000)}`);
}
