// Times FileCheck beside LLVM's, and the command's start-up beside Node's. Usage: LLVM_BIN=DIR node bench/filecheck.js
// With --cpu it compares processor time, which a busy machine disturbs less than the clock.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

if (!process.env.LLVM_BIN) throw new Error("set LLVM_BIN to the folder that holds LLVM's FileCheck");
const MIRLIT = [process.execPath, fileURLToPath(new URL("../dist/mirlit.js", import.meta.url))];
const LLVM = join(process.env.LLVM_BIN, "FileCheck");
const TIMEFORMAT = process.argv.includes("--cpu") ? "%3U %3S" : "%3R";
const cwd = mkdtempSync(join(tmpdir(), "filecheck-bench-"));

function seconds(command) {
  const script = 'time "$@" < input.txt';
  const env = { ...process.env, TIMEFORMAT, NODE_EXTRA_CA_CERTS: undefined };
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return stderr.split(" ").reduce((sum, part) => sum + Number(part), 0);
}

/** The best time of each command, run by turns. */
function best(rounds, commands) {
  const times = Array.from({ length: rounds }, () => commands.map(seconds));
  return commands.map((_, index) => Math.min(...times.map((round) => round[index])));
}

function writeFiles(count, pairAt) {
  const pairs = Array.from({ length: count }, (_, index) => pairAt(index));
  writeFileSync(join(cwd, "checks.txt"), pairs.map(([check]) => `${check}\n`).join(""));
  writeFileSync(join(cwd, "input.txt"), pairs.map(([, line]) => `${line}\n`).join(""));
}

function report(label, peer, theirs, ours) {
  const ratio = ours <= theirs ? `${(theirs / ours).toFixed(2)}x as fast` : `${(ours / theirs).toFixed(2)}x as long`;
  console.log(`${label}: ${peer} ${theirs.toFixed(3)} s, mirlit ${ours.toFixed(3)} s, ${ratio}`);
}

/** No two lines are alike, so nothing is parsed once and used again. */
const stringVariables = (n) =>
  n === 0
    ? ["CHECK: [[V0:%[0-9]+]]:_(s32) = COPY $w0", "  %0:_(s32) = COPY $w0"]
    : [`CHECK-NEXT: [[V${n}:%[0-9]+]]:_(s32) = G_ADD [[V${n - 1}]], [[V0]]`, `  %${n}:_(s32) = G_ADD %${n - 1}, %0`];
const numericVariables = (n) =>
  n === 0
    ? ["CHECK: r[[#N0:]]", "r0"]
    : [`CHECK-NEXT: r[[#N${n}:N${n - 1}+1]] = add r[[#N${n - 1}]]`, `r${n} = add r${n - 1}`];
const reversedDags = (n) => [`CHECK-DAG: slot_${2000 - n} = load {{r[0-9]+}}`, `slot_${n + 1} = load r${n % 32}`];

const ours = [...MIRLIT, "FileCheck", "checks.txt"];
try {
  writeFiles(2, stringVariables);
  const [node, version, tiny] = best(15, [[process.execPath, "-e", "0"], [...MIRLIT, "--version"], ours]);
  report("--version", "node -e 0", node, version);
  report("FileCheck on two lines", "node -e 0", node, tiny);
  for (const [label, count, pairAt] of [
    ["100,000 lines with string variables", 100_000, stringVariables],
    ["100,000 lines with numeric variables", 100_000, numericVariables],
    ["2,000 CHECK-DAG lines in reverse order", 2000, reversedDags],
  ]) {
    writeFiles(count, pairAt);
    report(label, "LLVM", ...best(process.argv.includes("--once") ? 1 : 3, [[LLVM, "checks.txt"], ours]));
  }
  const [small, large] = [50_000, 500_000].map((count) => {
    writeFiles(count, stringVariables);
    return seconds(ours) - tiny;
  });
  console.log(`500,000 lines take ${(large / small).toFixed(1)}x as long as 50,000, start-up aside`);
} finally {
  rmSync(cwd, { recursive: true });
}
