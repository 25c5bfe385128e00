// `npm run bench`: measures mirlit beside the tools that it replaces, and how its cost grows.
// Exits with 1 if a row misses its floor.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { pathFrom } from "../support/files.ts";
import { COMPARISONS, type Comparison, VARIABLES } from "./comparisons.ts";
import { GROWTH, type Growth } from "./growth.ts";
import { bestOf, type Clock, type Command, type Cost } from "./measure.ts";

/** Ten times the work may cost this many times the time and the memory. */
const MAX_GROWTH = 12;

const TABLES = { speed: COMPARISONS, growth: GROWTH };

const USAGE = `usage: LLVM_BIN=DIR LLVM_SRC=DIR CORPUS=DIR npm run bench -- [--cpu] [--rounds=N] [ROW | TABLE]…

  --cpu       Compare processor time, which a busy machine disturbs less than the clock
  --rounds=N  Run each command N times, and keep the best

${Object.entries(TABLES)
  .map(([table, rows]) => `${table}: ${Object.keys(rows).join(" ")}`)
  .join("\n")}`;

interface Request {
  readonly clock: Clock;
  readonly rounds: number | undefined;
  /** Rows and tables. None means all. */
  readonly wanted: readonly string[];
}

interface RowResult {
  readonly cells: readonly string[];
  readonly meetsFloor: boolean;
}

function readCommandLine(): Request {
  const options = { cpu: { type: "boolean" }, rounds: { type: "string" }, help: { type: "boolean" } } as const;
  const { values, positionals: wanted } = parseArgs({ options, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }
  const unknown = wanted.find((name) => ![TABLES, COMPARISONS, GROWTH].some((table) => Object.hasOwn(table, name)));
  if (unknown !== undefined) throw new Error(`there is no row '${unknown}'`);
  if (!/^[1-9]\d*$/.test(values.rounds ?? "1")) throw new Error("--rounds takes a positive number");
  return { clock: values.cpu ? "cpu" : "wall", rounds: values.rounds ? Number(values.rounds) : undefined, wanted };
}

/** The commands run in other folders. */
function makeVariablesAbsolute(): void {
  for (const name of VARIABLES) {
    const path = process.env[name];
    if (!path) continue;
    if (!existsSync(path)) throw new Error(`${name} names '${path}', which does not exist`);
    process.env[name] = pathFrom(process.cwd(), path);
  }
}

function readRequest(): Request {
  try {
    makeVariablesAbsolute();
    return readCommandLine();
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    return process.exit(2);
  }
}

const { clock, rounds, wanted } = readRequest();
const scratch = mkdtempSync(join(tmpdir(), "mirlit-bench-"));

const show = (cost: Cost): string =>
  `${cost[clock].toFixed(cost[clock] < 1 ? 3 : 2)} s, ${Math.round(cost.megabytes)} MB`;
const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

function measure(cwd: string, commands: readonly Command[], usualRounds: number): Cost[] {
  const env = { MIRLIT_CACHE: join(scratch, "cache"), CORPUS_OUT: join(cwd, "out") };
  return bestOf(rounds ?? usualRounds, commands, { cwd, env, clock });
}

function compare({ prepare, rounds = 3, asFast, asLong }: Comparison, cwd: string): RowResult {
  const [theirs, ours] = measure(cwd, prepare(cwd), rounds);
  const speedUp = theirs[clock] / ours[clock];
  const ratio = asLong ? `${times(1 / speedUp)} as long` : `${times(speedUp)} as fast`;
  const floor = asLong ? `at most ${asLong}×` : asFast ? `${asFast}×` : "none";
  const meetsFloor = asLong ? 1 / speedUp <= asLong : speedUp >= (asFast ?? 0);
  return { cells: [show(theirs), show(ours), ratio, floor], meetsFloor };
}

function grow({ size, command, megabytes = Infinity }: Growth, cwd: string): RowResult {
  const commands = [size, 10 * size].map((count) => {
    mkdirSync(join(cwd, String(count)));
    return command(join(cwd, String(count)), count);
  });
  const [small, large] = measure(cwd, commands, 1);
  const ratios = [large[clock] / small[clock], large.megabytes / small.megabytes];
  const cells = [size.toLocaleString("en"), show(small), show(large), ...ratios.map(times)];
  return { cells, meetsFloor: large.megabytes <= megabytes && ratios.every((ratio) => ratio <= MAX_GROWTH) };
}

/** Runs a row in a folder of its own, and gives its cells. */
function runRow(name: string, { needs = [] }: Comparison | Growth, run: (cwd: string) => RowResult): string {
  const missing = needs.filter((variable) => !process.env[variable]);
  if (missing.length > 0) return `skipped: set ${missing.join(" and ")}`;
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  try {
    const { cells, meetsFloor } = run(cwd);
    if (!meetsFloor) process.exitCode = 1;
    return `${cells.join(" | ")}${meetsFloor ? "" : " **missed**"}`;
  } catch (error) {
    process.exitCode = 1;
    console.error((error as Error).message);
    return "**failed**";
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function printTable<Row extends Comparison | Growth>(
  table: keyof typeof TABLES,
  rows: Readonly<Record<string, Row>>,
  headings: readonly string[],
  run: (row: Row, cwd: string) => RowResult,
): void {
  const names = Object.keys(rows).filter(
    (name) => wanted.length === 0 || wanted.includes(table) || wanted.includes(name),
  );
  if (names.length > 0) console.log(`\n| Row | ${headings.join(" | ")} |\n|${" --- |".repeat(headings.length + 1)}`);
  for (const name of names) console.log(`| \`${name}\` | ${runRow(name, rows[name], (cwd) => run(rows[name], cwd))} |`);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${clock} time`);
try {
  printTable("speed", COMPARISONS, ["Peer", "mirlit", "Ratio", "Floor"], compare);
  printTable("growth", GROWTH, ["Size", "At that size", "At ten times", "Time", "Memory"], grow);
} finally {
  rmSync(scratch, { recursive: true });
}
