// Runs commands under GNU time. A command is `{ argv, env?, warmUp?, before?, accepts? }`.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const LIMIT_SECONDS = 300;

export const MIRLIT = [process.execPath, fileURLToPath(new URL("../../dist/mirlit.cjs", import.meta.url))];

/** Seconds of `wall` and `cpu` time, and the peak memory of the largest process. */
function measure({ argv, env, before, accepts = ({ status }) => status === 0 }, settings) {
  const { cwd } = settings;
  const { LLVM_BIN, PATH } = process.env;
  const report = join(cwd, "time.txt");
  const options = {
    cwd,
    // Extra certificates would triple the start-up of Node, for mirlit and for its peer.
    env: {
      ...process.env,
      PATH: LLVM_BIN ? LLVM_BIN + delimiter + PATH : PATH,
      NODE_EXTRA_CA_CERTS: undefined,
      ...settings.env,
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: Infinity,
    timeout: LIMIT_SECONDS * 1000,
  };
  before?.();
  const start = performance.now();
  const result = spawnSync("time", ["-q", "-f", "%U %S %M", "-o", report, ...argv], options);
  const wall = (performance.now() - start) / 1000;
  if (result.error?.code === "ENOENT") throw new Error("the benchmark needs GNU time on the PATH");
  if (result.error || !accepts(result)) {
    const output = `${result.stdout.subarray(-500).toString()}${result.stderr.subarray(0, 2000).toString()}`;
    throw new Error(`${argv.join(" ")} failed: ${result.error?.message ?? `exit status ${result.status}`}\n${output}`);
  }
  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, megabytes: kilobytes / 1024 };
}

/** The quickest run of each command. They take turns, so that a slow spell of the machine hits them all. */
export function bestOf(rounds, commands, settings) {
  for (const { warmUp, env, accepts } of commands) if (warmUp) measure({ argv: warmUp, env, accepts }, settings);
  const runs = Array.from({ length: rounds }, () => commands.map((command) => measure(command, settings)));
  const { clock } = settings;
  return commands.map((_, index) => runs.map((round) => round[index]).sort((a, b) => a[clock] - b[clock])[0]);
}
