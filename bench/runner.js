// Times the runner beside lit. Usage: LLVM_BIN=… LLVM_SRC=… node bench/runner.js [FOLDER…]
// It runs 5,000 tests of echo piped to FileCheck, and then the folders, which must have a Python config.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const { LLVM_BIN, LLVM_SRC, PATH } = process.env;
if (!LLVM_BIN || !LLVM_SRC) throw new Error("set LLVM_BIN and LLVM_SRC");
const ROUNDS = 3;
const ECHO_TESTS = 5000;
const RUNNERS = {
  lit: ["python3", join(LLVM_SRC, "utils/lit/lit.py")],
  mirlit: [process.execPath, fileURLToPath(new URL("../dist/mirlit.js", import.meta.url))],
};
const env = { ...process.env, PATH: LLVM_BIN + delimiter + PATH, NODE_EXTRA_CA_CERTS: undefined };

function seconds([program, ...args], paths) {
  const start = performance.now();
  const all = [...args, `-j${availableParallelism()}`, ...paths];
  const { status, stdout, stderr } = spawnSync(program, all, { env, encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${args[0]} failed:\n${stdout.slice(-2000)}${stderr}`);
  return (performance.now() - start) / 1000;
}

function compare(label, paths) {
  const best = { lit: Infinity, mirlit: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, command] of Object.entries(RUNNERS)) best[name] = Math.min(best[name], seconds(command, paths));
  }
  const ratio = (best.lit / best.mirlit).toFixed(2);
  console.log(`${label}: lit ${best.lit.toFixed(2)} s, mirlit ${best.mirlit.toFixed(2)} s, ${ratio}x`);
}

const suite = mkdtempSync(join(tmpdir(), "echo-suite-"));
try {
  const config = 'import lit.formats\nconfig.name = "echo"\nconfig.suffixes = [".test"]\n';
  writeFileSync(join(suite, "lit.cfg.py"), `${config}config.test_format = lit.formats.ShTest()\n`);
  for (let index = 0; index < ECHO_TESTS; index++) {
    writeFileSync(join(suite, `${index}.test`), `# RUN: echo line ${index} | FileCheck %s\n# CHECK: line ${index}\n`);
  }
  compare(`${ECHO_TESTS} tests of echo and FileCheck`, [suite]);
} finally {
  rmSync(suite, { recursive: true });
}
const folders = process.argv.slice(2);
if (folders.length > 0) compare(folders.join(" "), folders);
