// Checks that the built-in legalizer keeps what random functions compute.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { runMirlit, verdictsIn } from "./in-process.js";
import { RANDOM_MACHINES, randomFunction } from "./random-functions.js";

const USAGE = `usage: node bench/equiv-random.js [options]
  --count N     functions, spread over the machines; 1000 by default
  --seed N      the first seed; a fresh one by default
  --inputs N    for each function; 64 by default
  --only TEXT   only the machines whose options hold this text
To see a function: node bench/random.js --print --count 1 --triple T --seed N, with --without vectors for RISC-V`;

const MACHINES = [
  ["aarch64"],
  ["riscv64", "+m,+d"],
  ["aarch64", "+cssc,+fullfp16,+dotprod"],
  ["riscv32"],
  ["aarch64"],
  ["riscv64", "+m,+d,+zfh,+zbb"],
  ["riscv32", "+m,+d,+zbb"],
  ["riscv64"],
];
const BATCH = 125;

const text = { type: "string" };
const { values: options } = parseArgs({
  options: {
    count: { ...text, default: "1000" },
    seed: { ...text, default: String(randomInt(2 ** 31)) },
    inputs: { ...text, default: "64" },
    only: { ...text, default: "" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.error(USAGE);
  process.exit(2);
}

const machines = MACHINES.filter((machine) => machine.join(" ").includes(options.only));
const counts = { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 };
const reasons = new Map();
let tried = 0;
for (let batch = 0; counts.SAME + counts.DIFFERENT < Number(options.count); batch++) {
  const [triple, features = ""] = machines[batch % machines.length];
  const target = [`-mtriple=${triple}`, `-mattr=${features}`];
  const seeds = Array.from({ length: BATCH }, () => Number(options.seed) + tried++);
  const vectors = triple === "aarch64";
  const checks = [
    "-verify-semantics",
    `-verify-semantics-inputs=${Number(options.inputs)}`,
    "-debug-only=verify-semantics",
  ];
  const { stderr } = await runMirlit(
    ["llc", ...target, "-run-pass=legalizer", "-global-isel-abort=0", ...checks, "-o", "/dev/null"],
    seeds.map((seed) => randomFunction(seed, RANDOM_MACHINES[triple], { vectors })).join(""),
  );
  const verdicts = verdictsIn(stderr);
  if (verdicts.length === 0) throw new Error(stderr);
  for (const { kind, line, detail } of verdicts) {
    counts[kind]++;
    if (kind === "DIFFERENT") console.log(`${target.join(" ")} ${line}`);
    if (kind === "UNKNOWN") reasons.set(detail, (reasons.get(detail) ?? 0) + 1);
  }
}
for (const [reason, count] of reasons) console.log(`${count} unknown: ${reason}`);
console.log(
  `seeds from ${Number(options.seed)}: ${counts.SAME} same, ${counts.DIFFERENT} different, ${counts.UNKNOWN} unknown`,
);
process.exitCode = counts.DIFFERENT > 0 ? 1 : 0;
