// Runs commands under GNU time.
import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { packagePath } from "../support/package.ts";
import type { Environment } from "../support/tool.ts";

const LIMIT_SECONDS = 300;

export const MIRLIT: readonly string[] = [process.execPath, packagePath("dist/mirlit.cjs")];

export interface Command {
  readonly argv: readonly string[];
  readonly env?: Environment;
  /** Runs once, untimed, to fill the cache. */
  readonly warmUp?: readonly string[];
  /** Called before each timed run. */
  readonly before?: () => void;
  /** Whether the run counts. Without it, the exit status must be 0. */
  readonly accepts?: (result: SpawnSyncReturns<Buffer>) => boolean;
}

export type Clock = "wall" | "cpu";

/** Seconds on each clock, and the peak memory of the largest process. */
export type Cost = Readonly<Record<Clock | "megabytes", number>>;

interface Settings {
  readonly cwd: string;
  readonly env: Environment;
  readonly clock: Clock;
}

function environmentOf(command: Command, settings: Settings): Environment {
  const { LLVM_BIN, PATH } = process.env;
  return {
    ...process.env,
    PATH: LLVM_BIN ? LLVM_BIN + delimiter + PATH : PATH,
    // Extra certificates would triple the start-up of Node, for mirlit and for its peer.
    NODE_EXTRA_CA_CERTS: undefined,
    ...settings.env,
    ...command.env,
  };
}

function requireSuccess({ argv, accepts }: Command, result: SpawnSyncReturns<Buffer>): void {
  const error: NodeJS.ErrnoException | undefined = result.error;
  if (error?.code === "ENOENT") throw new Error("the benchmark needs GNU time on the PATH");
  if (!error && (accepts ? accepts(result) : result.status === 0)) return;
  const output = `${result.stdout.subarray(-500).toString()}${result.stderr.subarray(0, 2000).toString()}`;
  throw new Error(`${argv.join(" ")} failed: ${error?.message ?? `exit status ${result.status}`}\n${output}`);
}

function measure(command: Command, settings: Settings): Cost {
  const report = join(settings.cwd, "time.txt");
  const env = environmentOf(command, settings);
  command.before?.();
  const start = performance.now();
  const result = spawnSync("time", ["-q", "-f", "%U %S %M", "-o", report, ...command.argv], {
    cwd: settings.cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: Infinity,
    timeout: LIMIT_SECONDS * 1000,
  });
  const wall = (performance.now() - start) / 1000;
  requireSuccess(command, result);
  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, megabytes: kilobytes / 1024 };
}

/** The quickest run of each command. They take turns, so that a slow spell of the machine hits them all. */
export function bestOf(rounds: number, commands: readonly Command[], settings: Settings): Cost[] {
  for (const { warmUp, env, accepts } of commands) if (warmUp) measure({ argv: warmUp, env, accepts }, settings);
  const runs = Array.from({ length: rounds }, () => commands.map((command) => measure(command, settings)));
  const { clock } = settings;
  return commands.map((_, index) => runs.map((round) => round[index]).sort((a, b) => a[clock] - b[clock])[0]);
}
