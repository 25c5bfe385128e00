// Holds `mirlit update` to LLVM's script, on the real llc.
// usage: LLVM_BIN=… LLVM_SRC=… node bench/update-parity.js CORPUS STRIP-CHECKS
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [corpus, stripChecks] = process.argv.slice(2).map((path) => resolve(path));
const { LLVM_BIN, LLVM_SRC } = process.env;
const mirlit = resolve(import.meta.dirname, "../dist/mirlit.js");
const llc = ["--llc-binary", join(LLVM_BIN, "llc")];
const scratch = mkdtempSync(join(tmpdir(), "update-parity-"));

function seconds(program, args) {
  const start = performance.now();
  execFileSync(program, args, { stdio: "ignore" });
  return (performance.now() - start) / 1000;
}
const update = (...args) => seconds(process.execPath, [mirlit, "update", ...llc, ...args]);

function report(label, pairs) {
  const wrong = pairs.filter(([a, b]) => !readFileSync(a).equals(readFileSync(b)));
  console.log(`${label}: ${pairs.length - wrong.length} of ${pairs.length} byte for byte`);
  for (const [original] of wrong) console.log(`  differs: ${original}`);
  if (wrong.length > 0) process.exitCode = 1;
}

const pairs = readFileSync(join(corpus, "regenerable.txt"), "utf8")
  .trim()
  .split("\n")
  .map((name) => [join(corpus, name), join(scratch, name.replaceAll("/", "-"))]);
const copies = pairs.map(([, copy]) => copy);
for (const [original, copy] of pairs) writeFileSync(copy, readFileSync(original));
update(...copies);
report("unstripped", pairs);
execFileSync(stripChecks, copies);
const ours = update(...copies);
report("stripped", pairs);
execFileSync(stripChecks, copies);
const theirs = seconds("python3", [join(LLVM_SRC, "utils/update_mir_test_checks.py"), ...llc, ...copies]);
console.log(
  `mirlit ${ours.toFixed(1)} s, LLVM's script ${theirs.toFixed(1)} s: ${(theirs / ours).toFixed(2)} times as fast`,
);

const inputs = join(LLVM_SRC, "test/tools/UpdateTestChecks/update_mir_test_checks/Inputs");
const samples = readdirSync(inputs)
  .filter((name) => name.endsWith(".expected"))
  .map((expected) => {
    const name = expected.slice(0, -".expected".length);
    const hasStack = name === "print-stack.mir";
    const copy = join(scratch, name);
    copyFileSync(join(inputs, hasStack ? "print-stack-first.mir" : name), copy);
    // LLVM's suite passes --version=1 too.
    update("--version=1", ...(hasStack ? ["--print-fixed-stack"] : []), copy);
    update(copy);
    return [join(inputs, expected), copy];
  });
report("the script's own tests", samples);
rmSync(scratch, { recursive: true });
