// Takes LLVM IR up to each GlobalISel pass with the real llc, and compares the two tools on that pass.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { createPatch } from "diff";
import { runPass } from "../dist/index.js";
import { operationModules } from "./operations-ir.js";

const USAGE = `usage: LLVM_BIN=… LLVM_SRC=… node bench/programs.js [--passes=A,B] [--descriptions=built-in,llvm] [--keep=DIR] INPUT… -- LLC-OPTIONS
  INPUT is a .ll file, such as those in bench/programs; operations, for each operation on many types; or scalars, for
  the same without vectors. --keep saves the input and the difference of each function that differs.
  A pass none:STAGE only reads, verifies and prints what SelectionDAG has made by that stage, such as finalize-isel.`;

const { LLVM_BIN, LLVM_SRC } = process.env;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    passes: { type: "string", default: "legalizer,regbankselect,instruction-select" },
    descriptions: { type: "string", default: "built-in,llvm" },
    keep: { type: "string" },
  },
});
const inputs = positionals.filter((word) => !word.startsWith("-"));
const options = [...positionals.filter((word) => word.startsWith("-")), "-global-isel-abort=0"];
if (inputs.length === 0 || !LLVM_BIN || !LLVM_SRC) {
  console.error(USAGE);
  process.exit(2);
}

const GENERATED = {
  operations: () => operationModules({ vectors: true }),
  scalars: () => operationModules({ vectors: false }),
};
const DESCRIPTIONS = { "built-in": [], llvm: [`-llvm-src=${LLVM_SRC}`] };
const VERIFY = "-verify-machineinstrs";
const DEFINITION = /^define .*\n[^]*?^\}\n/gm;
const GIVES_UP = "(gives up)\n";
const nameOf = (document) => /^name: +(\S+)/m.exec(document)?.[1].replaceAll("'", "");
const culpritIn = (error) => /on function '@"?([^'"]+)|^- function: +(\S+)/m.exec(error)?.slice(1).find(Boolean);

function llc(args, input) {
  const settings = {
    input,
    env: { LLVM_DISABLE_SYMBOLIZATION: "1" },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    timeout: 60_000,
  };
  const { status, stdout, stderr } = spawnSync(join(LLVM_BIN, "llc"), [...args, ...options, "-o", "-"], settings);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

function split(text) {
  const [module, ...functions] = text.split(/^(?=---)/m);
  return { module, functions: new Map(functions.map((document) => [nameOf(document), document])) };
}

/** Functions that llc refuses or crashes on are left out. */
function takenUpTo(pass, stage, ir) {
  const attempt = (kept) => {
    const text = ir.replace(DEFINITION, (definition) => (kept.includes(definition) ? definition : ""));
    try {
      return split(llc([`-global-isel=${stage === pass}`, `-stop-before=${stage}`], text));
    } catch (error) {
      return error;
    }
  };
  for (let kept = ir.match(DEFINITION); ; ) {
    const result = attempt(kept);
    if (!(result instanceof Error)) return result;
    const named = kept.find((definition) => definition.split("\n")[0].includes(`@${culpritIn(result.message)}(`));
    const rest = kept.filter((definition) =>
      named ? definition !== named : !(attempt([definition]) instanceof Error),
    );
    if (rest.length === 0 || rest.length === kept.length) throw result;
    kept = rest;
  }
}

/** The whole document, with virtual registers numbered in order of appearance and without their table. */
function canonical(document) {
  if (/^failedISel: +true/m.test(document)) return GIVES_UP;
  const numbers = new Map();
  return document
    .replace(/^registers:.*\n(?: .*\n)*/m, "")
    .replace(/%\d+\b/g, (name) => numbers.get(name) ?? numbers.set(name, `%${numbers.size}`).get(name))
    .replace(/<0x\w+>/g, "<address>");
}

/** llc crashes on a function of the IR module that has no MIR, so the others get a stand-in that passes skip. */
function withOnly({ module, functions }, names) {
  const wanted = new Set(names);
  const standIn = (name) => `---\nname: '${name}'\nfailedISel: true\nbody: |\n  bb.0:\n...\n`;
  return module + Array.from(functions, ([name, document]) => (wanted.has(name) ? document : standIn(name))).join("");
}

/** For each function, its canonical output or an Error. */
async function outcomes(run, mir, names) {
  if (names.length === 0) return [];
  try {
    const output = split(await run(withOnly(mir, names)));
    return names.map((name) => [name, canonical(output.functions.get(name))]);
  } catch (error) {
    if (names.length === 1) return [[names[0], error]];
    const at = names.indexOf(culpritIn(error.message));
    const parts =
      at < 0 ? [names.slice(0, names.length >> 1), names.slice(names.length >> 1)] : [names.toSpliced(at, 1)];
    const found = at < 0 ? [] : [[names[at], error]];
    for (const part of parts) found.push(...(await outcomes(run, mir, part)));
    return found;
  }
}

async function keep(stem, input, expected, actual, run) {
  const why = () => run(input, "-global-isel-abort=1").catch((error) => error.message);
  const failure = actual instanceof Error ? actual.message : actual === GIVES_UP && (await why());
  mkdirSync(values.keep, { recursive: true });
  writeFileSync(`${stem}.mir`, input);
  writeFileSync(`${stem}.llc`, expected);
  writeFileSync(`${stem}.diff`, failure ? `${failure}\n` : createPatch("", expected, actual, "", "", { context: 1 }));
}

async function compare(title, step, modules) {
  const [pass, stage = pass] = step.split(":");
  const tally = { judged: 0, refused: 0, "built-in": 0, llvm: 0 };
  for (const ir of modules) {
    const mir = takenUpTo(pass, stage, ir);
    const usable = [...mir.functions].filter(([, document]) => canonical(document) !== GIVES_UP).map(([name]) => name);
    const theirs = await outcomes((text) => llc(["-x=mir", `-run-pass=${pass}`, VERIFY], text), mir, usable);
    const judged = new Map(theirs.filter(([, outcome]) => !(outcome instanceof Error)));
    tally.judged += judged.size;
    tally.refused += theirs.filter(([, outcome]) => outcome === GIVES_UP).length;
    for (const description of values.descriptions.split(",")) {
      const args = [...options, VERIFY, "-disable-gisel-legality-check", ...DESCRIPTIONS[description]];
      const run = (text, ...more) => runPass(pass, text, { args: [...args, ...more] });
      for (const [name, outcome] of await outcomes(run, mir, [...judged.keys()])) {
        const stem = `${title}.${stage}.${description}.${name.slice(-60)}`;
        if (outcome === judged.get(name)) tally[description]++;
        else if (values.keep)
          await keep(join(values.keep, stem), withOnly(mir, [name]), judged.get(name), outcome, run);
      }
    }
  }
  const agreeing = values.descriptions.split(",").map((description) => `${tally[description]} (${description})`);
  console.log(
    `${title}, ${step}: of ${tally.judged}, ${agreeing.join(" and ")} agree. llc gives up on ${tally.refused}.`,
  );
}

for (const input of inputs) {
  const modules = GENERATED[input]?.() ?? [readFileSync(input, "utf8")];
  for (const pass of values.passes.split(",")) await compare(basename(input, ".ll"), pass, modules);
}
