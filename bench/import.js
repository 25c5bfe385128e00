// Times a cold and a cached import beside `llvm-tblgen -gen-global-isel`, and counts the rules whose feature
// conditions can be evaluated. Exits with 1 if those are under 98%.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/import.js [--no-timing] TARGET…
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CxxEvaluator, LLVM_BIN, LLVM_SRC, load, root, TRIPLES } from "./target-tools.js";

const { values, positionals: targets } = parseArgs({
  options: { "no-timing": { type: "boolean" } },
  allowPositionals: true,
});
if (targets.length === 0 || !targets.every((target) => Object.hasOwn(TRIPLES, target))) {
  console.error(`usage: node bench/import.js [--no-timing] (${Object.keys(TRIPLES).join(" | ")})…`);
  process.exit(2);
}

const run = ([program, ...args], env) =>
  execFileSync(program, args, { encoding: "utf8", env: { ...process.env, ...env }, maxBuffer: 2 ** 30 });

/** In seconds. The last line of the shell's `times` is the user and system time of its children. */
function timed(command, env) {
  const start = performance.now();
  const times = run(["sh", "-ec", '"$0" "$@" >/dev/null; times', ...command], env)
    .trim()
    .split("\n")
    .at(-1);
  const wall = (performance.now() - start) / 1000;
  const cpu = [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * m + Number(s), 0);
  return { wall, cpu };
}

function compareTimes(target) {
  const mirlit = [process.execPath, join(root, "dist/mirlit.js")];
  const listRules = [...mirlit, "rules", `-llvm-src=${LLVM_SRC}`, `-mtriple=${TRIPLES[target]}`];
  const folder = join(LLVM_SRC, "lib/Target", target);
  const td = join(folder, ["RISCV", "AMDGPU"].includes(target) ? `${target}GISel.td` : `${target}.td`);
  const includes = ["-I", folder, "-I", join(LLVM_SRC, "include")];
  const peer = timed([join(LLVM_BIN, "llvm-tblgen"), "-gen-global-isel", ...includes, td]);
  const show = (title, { wall, cpu }) => {
    const [wallText, cpuText] = [
      [wall, peer.wall],
      [cpu, peer.cpu],
    ].map(([ours, theirs]) => `${ours.toFixed(2)} s (${(ours / theirs).toFixed(2)}×)`);
    console.log(`  ${title.padEnd(12)} ${wallText} wall, ${cpuText} CPU`);
  };
  show("llvm-tblgen", peer);
  const MIRLIT_CACHE = mkdtempSync(join(tmpdir(), "mirlit-import-"));
  try {
    for (const title of ["cold", "cached"]) show(title, timed([...listRules, "--format=tsv"], { MIRLIT_CACHE }));
  } finally {
    rmSync(MIRLIT_CACHE, { recursive: true });
  }
}

async function countConditions(name) {
  const target = await load(TRIPLES[name], { llvmSrc: LLVM_SRC });
  const evaluator = new CxxEvaluator(target.description.data.features, await target.part("conditions"));
  const rules = (await target.rules()).all();
  const problems = rules.map(({ features }) =>
    features.flatMap(({ name: feature, code }) => {
      const reason = evaluator.whyNotCondition(code);
      return reason === undefined ? [] : [`${feature}: ${reason}`];
    }),
  );
  const known = problems.filter((reasons) => reasons.length === 0).length;
  console.log(`  feature conditions can be evaluated for ${known} of ${rules.length} rules`);
  for (const problem of new Set(problems.flat())) console.log(`    ${problem}`);
  if (known < 0.98 * rules.length) process.exitCode = 1;
}

for (const target of targets) {
  console.log(target);
  if (!values["no-timing"]) compareTimes(target);
  await countConditions(target);
}
