// Measures mirlit beside the tools that it replaces, and how its cost grows. docs/performance.md has the method.
// Exits with 1 if a row misses its floor.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { COMPARISONS } from "./speed/comparisons.js";
import { GROWTH } from "./speed/growth.js";
import { bestOf } from "./speed/measure.js";

const MAX_GROWTH = 12;
const GROUPS = { speed: COMPARISONS, growth: GROWTH };
const USAGE = `usage: LLVM_BIN=DIR LLVM_SRC=DIR CORPUS=DIR npm run bench -- [--cpu] [--rounds=N] [ROW | GROUP]…

  --cpu       Compare processor time, which a busy machine disturbs less than the clock
  --rounds=N  Run each command N times, and keep the best

${Object.entries(GROUPS)
  .map(([group, rows]) => `${group}: ${Object.keys(rows).join(" ")}`)
  .join("\n")}`;

function refuse(problem) {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readCommandLine() {
  try {
    const options = { cpu: { type: "boolean" }, rounds: { type: "string" }, help: { type: "boolean" } };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals: wanted } = readCommandLine();
if (values.help) {
  console.log(USAGE);
  process.exit();
}
const unknown = wanted.find((name) => ![GROUPS, COMPARISONS, GROWTH].some((table) => Object.hasOwn(table, name)));
if (unknown !== undefined) refuse(`there is no row '${unknown}'`);
if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds)) refuse("--rounds takes a positive number");
for (const name of ["LLVM_BIN", "LLVM_SRC", "CORPUS"]) {
  if (!process.env[name]) continue;
  process.env[name] = resolve(process.env[name]);
  if (!existsSync(process.env[name])) refuse(`${name} names '${process.env[name]}', which does not exist`);
}

const clock = values.cpu ? "cpu" : "wall";
const scratch = mkdtempSync(join(tmpdir(), "mirlit-bench-"));
const show = (cost) => `${cost[clock].toFixed(cost[clock] < 1 ? 3 : 2)} s, ${Math.round(cost.megabytes)} MB`;
const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

function measure(cwd, commands, rounds) {
  const env = { MIRLIT_CACHE: join(scratch, "cache"), CORPUS_OUT: join(cwd, "out") };
  return bestOf(Number(values.rounds ?? rounds), commands, { cwd, env, clock });
}

function compare({ prepare, rounds = 3, asFast, asLong }, cwd) {
  const [theirs, ours] = measure(cwd, prepare(cwd), rounds);
  const speedUp = theirs[clock] / ours[clock];
  const ratio = asLong ? `${times(1 / speedUp)} as long` : `${times(speedUp)} as fast`;
  const floor = asLong ? `at most ${asLong}×` : asFast ? `${asFast}×` : "none";
  const holds = asLong ? 1 / speedUp <= asLong : speedUp >= (asFast ?? 0);
  return { cells: [show(theirs), show(ours), ratio, floor], holds };
}

function grow({ size, command }, cwd) {
  const commands = [size, 10 * size].map((count) => {
    mkdirSync(join(cwd, String(count)));
    return command(join(cwd, String(count)), count);
  });
  const [small, large] = measure(cwd, commands, 1);
  const ratios = [large[clock] / small[clock], large.megabytes / small.megabytes];
  const cells = [size.toLocaleString("en"), show(small), show(large), ...ratios.map(times)];
  return { cells, holds: ratios.every((ratio) => ratio <= MAX_GROWTH) };
}

function outcomeOf(name, row, run) {
  const missing = (row.needs ?? []).filter((variable) => !process.env[variable]);
  if (missing.length > 0) return `skipped: set ${missing.join(" and ")}`;
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  try {
    const { cells, holds } = run(row, cwd);
    if (!holds) process.exitCode = 1;
    return `${cells.join(" | ")}${holds ? "" : " **missed**"}`;
  } catch (error) {
    process.exitCode = 1;
    console.error(error.message);
    return "**failed**";
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function printTable(group, headings, run) {
  const isWanted = ([name]) => wanted.length === 0 || wanted.includes(group) || wanted.includes(name);
  const rows = Object.entries(GROUPS[group]).filter(isWanted);
  if (rows.length > 0) console.log(`\n| Row | ${headings.join(" | ")} |\n|${" --- |".repeat(headings.length + 1)}`);
  for (const [name, row] of rows) console.log(`| \`${name}\` | ${outcomeOf(name, row, run)} |`);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${clock} time`);
try {
  printTable("speed", ["Peer", "mirlit", "Ratio", "Floor"], compare);
  printTable("growth", ["Size", "At that size", "At ten times", "Time", "Memory"], grow);
} finally {
  rmSync(scratch, { recursive: true });
}
