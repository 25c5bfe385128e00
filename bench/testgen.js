// How many of a target's rules get a test, what LLVM's llc makes of those tests, and why the other rules get none.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/testgen.js [--faults] [--built-in] [TARGET…]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const TRIPLES = {
  AArch64: ["aarch64--", "aarch64_be--"],
  ARM: ["armv8a--", "armebv8a--"],
  X86: ["x86_64--", "i386--"],
  Mips: ["mips--", "mipsel--"],
  PowerPC: ["powerpc64le--", "powerpc--"],
  RISCV: ["riscv64--", "riscv32--"],
};
const MIRLIT = fileURLToPath(new URL("../dist/mirlit.js", import.meta.url));

const { values, positionals } = parseArgs({
  options: { faults: { type: "boolean" }, "built-in": { type: "boolean" } },
  allowPositionals: true,
});

function rulesOn(triple) {
  const args = [
    "rules",
    `-mtriple=${triple}`,
    "--format=json",
    "--show=rules",
    `--llc=${join(process.env.LLVM_BIN, "llc")}`,
    ...(values["built-in"] ? [] : [`-llvm-src=${process.env.LLVM_SRC}`]),
    ...(triple.startsWith("aarch64") ? ["--", "-aarch64-enable-gisel-sve"] : []),
  ];
  const { rules } = JSON.parse(execFileSync(process.execPath, [MIRLIT, ...args], { maxBuffer: 2 ** 30 }));
  return rules.map(({ index, source, group, reason, llc }) => ({ triple, index, source, group, reason, llc }));
}

/** A rule counts by the triple on which it fares best. */
function standing({ group, llc }) {
  const isTested = Number(group === "confirmed") * 2 + Number(group === "unconfirmed");
  return 4 * isTested + 2 * Number(llc?.outcome === "agrees") + Number(group !== "needs another triple or option");
}

function printCounts(title, keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  console.log(`  ${title}`);
  for (const [key, count] of [...counts].sort((a, b) => b[1] - a[1]))
    console.log(`${String(count).padStart(10)}  ${key}`);
}

for (const target of positionals.length > 0 ? positionals : Object.keys(TRIPLES)) {
  const runs = TRIPLES[target].map(rulesOn);
  const best = runs[0].map(
    (_, index) => runs.map((rules) => rules[index]).sort((a, b) => standing(b) - standing(a))[0],
  );
  const tests = runs.flat().filter(({ llc }) => llc);
  console.log(`${target}: ${best.length} rules, ${tests.length} tests on ${TRIPLES[target].join(" and ")}`);
  printCounts(
    "Rules by group",
    best.map(({ group }) => group),
  );
  printCounts(
    "Rules with a test, by what llc does",
    best.flatMap(({ llc }) => llc?.outcome ?? []),
  );
  printCounts(
    "Tests by what llc does",
    tests.map(({ llc }) => llc.outcome),
  );
  const faults = tests.filter(({ llc }) => llc.outcome !== "agrees");
  printCounts(
    "Crashes",
    faults.flatMap(({ llc }) => (llc.outcome === "crashes" ? llc.detail : [])),
  );
  if (!values.faults) continue;
  for (const { triple, index, source, llc } of faults)
    console.log(`${triple} rule ${index} ${source}\n    ${llc.outcome}: ${llc.detail}`);
}
