// Audits LLVM's llc on a suite, and times that beside lit running the same tests.
// usage: LLVM_BIN=… LLVM_SRC=… node bench/equiv-audit.js PATH… [options of both runners]
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

const { LLVM_BIN, LLVM_SRC } = process.env;
const args = process.argv.slice(2);
if (!LLVM_BIN || !LLVM_SRC || args.length === 0) {
  console.error("usage: LLVM_BIN=FOLDER LLVM_SRC=FOLDER node bench/equiv-audit.js PATH... [options of both runners]");
  process.exit(2);
}

/** The shell's `times` counts the processor time of every process that the command has waited for. */
function timed(...command) {
  const start = performance.now();
  const { stdout } = spawnSync("sh", ["-c", '"$@"; times', "sh", ...command], { encoding: "utf8", maxBuffer: 2 ** 30 });
  const times = stdout
    .trimEnd()
    .split("\n")
    .at(-1)
    .matchAll(/(\d+)m([\d.]+)s/g);
  const cpu = Array.from(times, ([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds)).reduce(
    (a, b) => a + b,
  );
  return { stdout, cpu, wall: (performance.now() - start) / 1000 };
}

const lit = timed("python3", join(LLVM_SRC, "utils/lit/lit.py"), "-q", ...args);
const mirlit = resolve(import.meta.dirname, "../dist/mirlit.js");
const audit = timed(process.execPath, mirlit, "--verify-semantics", `--llc=${join(LLVM_BIN, "llc")}`, ...args);

const [report, same, different, unknown] =
  /^Semantics: (\d+) same, (\d+) different, (\d+) unknown\n(?:(?: |DIFF).*\n)*/m.exec(audit.stdout);
const decided = Number(same) + Number(different);
console.log(`${report}decided: ${((100 * decided) / (decided + Number(unknown))).toFixed(1)}%`);
for (const clock of ["wall", "cpu"]) {
  const ratio = (audit[clock] / lit[clock]).toFixed(2);
  console.log(`${clock}: lit ${lit[clock].toFixed(1)} s, audit ${audit[clock].toFixed(1)} s, ${ratio} times as long`);
}
