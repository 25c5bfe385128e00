// Compares instruction-select with the real llc's, function by function.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createPatch } from "diff";
import { randomModule } from "./random-ir.js";

const USAGE = `usage: LLVM_BIN=… LLVM_SRC=… node bench/selection.js [--built-in] [--with-banks] [--show=N] INPUT -- LLC-OPTIONS
  INPUT is testgen, for a function for each rule that mirlit can evaluate;
  random [--seed=N] [--count=N], for random IR that the real llc has taken as far as its selector; or a .mir file.
  --built-in selects with the built-in description in place of LLVM's.
  --with-banks runs regbankselect first, and takes random IR only that far.`;

const { LLVM_BIN, LLVM_SRC } = process.env;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "built-in": { type: "boolean" },
    "with-banks": { type: "boolean" },
    show: { type: "string", default: "0" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "500" },
  },
});
const [input, ...options] = positionals;
if (!input || !LLVM_BIN || !LLVM_SRC) {
  console.error(USAGE);
  process.exit(2);
}

const LLC = [join(LLVM_BIN, "llc")];
const MIRLIT = [process.execPath, fileURLToPath(new URL("../dist/mirlit.js", import.meta.url)), "llc"];
if (!values["built-in"]) MIRLIT.push(`-llvm-src=${LLVM_SRC}`);
const PASSES = [...(values["with-banks"] ? ["regbankselect"] : []), "instruction-select"];
const SELECT = ["-x=mir", `-run-pass=${PASSES.join()}`, "-global-isel-abort=0", "-disable-gisel-legality-check"];
const BATCH = 400;

function run([program, ...args], text) {
  const env = { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" };
  // The real llc can loop on odd input.
  const timeout = program === LLC[0] ? 120_000 : undefined;
  const settings = { input: text, env, encoding: "utf8", maxBuffer: 2 ** 30, timeout };
  return spawnSync(program, [...args, ...options, "-o", "-", "-"], settings);
}

function split(text) {
  const documents = text.split(/^(?=---)/m);
  const named = documents.map((document) => [/^name:\s*(\S+)/m.exec(document)?.[1], document]);
  return {
    module: documents.find((document) => /^--- *\|/.test(document)) ?? "",
    functions: new Map(named.filter(([name]) => name)),
  };
}

/** The module with only these functions' definitions, which keeps a batch quick. */
function trimmed(module, names) {
  const wanted = new Set(names);
  return module.replace(/^ *define [^@\n]*@((?:test_rule|f\d)\w*)\(.*\n(?:.*\n)*? *\}\n/gm, (all, name) =>
    wanted.has(name) ? all : "",
  );
}

/** The output for each function. One that crashes the tool is left out, and does not hide the others. */
function outputs(command, textOf, names) {
  const found = new Map();
  const pending = [];
  for (let at = 0; at < names.length; at += BATCH) pending.push(names.slice(at, at + BATCH));
  for (const batch of pending) {
    const { status, stdout, stderr } = run(command, textOf(batch));
    const culprit = /on function '@?([^']+)'|^- function:\s+(\S+)/m.exec(stderr)?.slice(1).find(Boolean);
    if (status === 0) for (const entry of split(stdout).functions) found.set(...entry);
    else if (batch.includes(culprit)) pending.push(batch.filter((name) => name !== culprit));
    else if (batch.length > 1) pending.push(batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1));
  }
  return found;
}

const gaveUp = (document) => /^failedISel:\s*true/m.test(document);

/** The constant pool and the body, with virtual registers numbered in order of appearance. */
function canonical(document) {
  if (document === undefined) return "(crashes)\n";
  if (gaveUp(document)) return "(gives up)\n";
  const numbers = new Map();
  const renumber = (name) => numbers.get(name) ?? numbers.set(name, `%${numbers.size}`).get(name);
  const pool = /^constants:.*\n(?: .*\n)*/m.exec(document)?.[0] ?? "";
  return (
    pool +
    document
      .slice(document.indexOf("\nbody:"))
      .replace(/%\d+\b/g, renumber)
      .replace(/^\s*(\.\.\.)?\n/gm, "")
  );
}

function succeeded({ status, stdout, stderr }) {
  if (status !== 0) throw new Error(stderr.slice(0, 2000));
  return stdout;
}

function randomFunctions() {
  let ir = randomModule(Number(values.seed), Number(values.count));
  for (;;) {
    const result = run([...LLC, "-global-isel", "-global-isel-abort=0", `-stop-before=${PASSES[0]}`], ir);
    const culprit = result.status !== 0 && /on function '@(\w+)'/.exec(result.stderr)?.[1];
    if (!culprit) return succeeded(result);
    ir = ir.replace(new RegExp(`^define [^@\n]*@${culprit}\\([^]*?^\\}\n`, "m"), "");
  }
}

const SOURCES = {
  testgen: () =>
    succeeded(run([...MIRLIT, "-x=mir", "-run-pass=instruction-select-testgen", "-testgen-set-all-features"], "")),
  random: randomFunctions,
};
const { module, functions } = split(SOURCES[input]?.() ?? readFileSync(input, "utf8"));
const textOf = (names) => trimmed(module, names) + names.map((name) => functions.get(name)).join("");
const usable = [...functions.keys()].filter((name) => !gaveUp(functions.get(name)));
const theirs = outputs([...LLC, ...SELECT, "-verify-machineinstrs"], textOf, usable);
const judged = usable.filter((name) => theirs.has(name));
const ours = outputs([...MIRLIT, ...SELECT, "-verify-machineinstrs"], textOf, judged);

const different = judged.filter((name) => canonical(ours.get(name)) !== canonical(theirs.get(name)));
for (const name of different.slice(0, Number(values.show))) {
  const [expected, actual] = [theirs, ours].map((side) => canonical(side.get(name)));
  const patch = createPatch(name, expected, actual, "llc", "mirlit", { context: 1 });
  if (expected.startsWith("(")) console.log(`${name}: llc ${expected}${canonical(functions.get(name))}`);
  else if (actual.startsWith("("))
    console.log(
      `${name}: ${run([...MIRLIT, ...SELECT, "-verify-machineinstrs", "-global-isel-abort=1"], textOf([name]))
        .stderr.slice(-700)
        .toString()}`,
    );
  else console.log(patch.slice(patch.indexOf("--- ")));
}
const agreeing = judged.length - different.length;
console.log(
  `${agreeing} of ${judged.length} functions agree (${((100 * agreeing) / judged.length).toFixed(1)}%).`,
  `llc gives up on ${judged.filter((name) => gaveUp(theirs.get(name))).length} of them,`,
  `and crashes or fails its verifier on ${usable.length - judged.length} more.`,
);
if (judged.length === 0) process.exitCode = 1;
