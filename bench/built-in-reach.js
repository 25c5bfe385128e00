// How much of what LLVM's own rules select the built-in descriptions select in the same way.
// Testgen makes a function for each of LLVM's rules. Those of ordinary code go through the real llc and through ours:
// no intrinsic, no SVE, and only features that the built-in description has.
// Usage: LLVM_BIN=… LLVM_SRC=… [SHOW=N] node bench/built-in-reach.js [TRIPLE…]
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LLVM_BIN, LLVM_SRC, load, root } from "./target-tools.js";

const mirlit = [process.execPath, join(root, "dist/mirlit.js"), "llc"];
const run = ([program, ...args], input) =>
  execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 2 ** 30, stdio: ["pipe", "pipe", "ignore"] });
const documents = (text) => text.split(/^\.\.\.\n/m).filter(Boolean);
const nameOf = (document) => /^name: +(\w+)/m.exec(document)[1];

/** With TBLGEN_OUTPUTS set, the tests are kept there. */
function generate(triple) {
  const kept = process.env.TBLGEN_OUTPUTS && join(process.env.TBLGEN_OUTPUTS, `${triple}.mir`);
  if (kept && existsSync(kept)) return readFileSync(kept, "utf8");
  const flags = ["-run-pass=instruction-select-testgen", "-testgen-set-all-features", "-simplify-mir"];
  const text = run([...mirlit, `-mtriple=${triple}`, `-llvm-src=${LLVM_SRC}`, ...flags], "");
  if (kept) writeFileSync(kept, text);
  return text;
}

function ordinaryPart(text, { name: target, description }) {
  const [module, ...functions] = documents(text);
  const known = new Set(description.data.features.map(({ name }) => name).filter((name) => !/^(sve|sme)/.test(name)));
  const groups = new Map(Array.from(module.matchAll(/attributes (#\d+) = (.*)/g), (match) => match.slice(1)));
  const definition = / {2}define void @(\w+)\(\) ?(#\d+)?[^}]*\}\n/g;
  const groupOf = new Map(Array.from(module.matchAll(definition), (match) => match.slice(1)));
  const ordinary = functions.filter((document) => {
    const features = groups.get(groupOf.get(nameOf(document)))?.match(/(?<=[",]\+)[\w.-]+/g) ?? [];
    const opcodes = document.match(/\bG_\w+/g) ?? [];
    return (
      features.every((name) => known.has(name)) &&
      opcodes.every((opcode) => description.instruction(opcode)) &&
      !document.includes("intrinsic(") &&
      !(target === "AArch64" && document.includes("vscale"))
    );
  });
  const names = new Set(ordinary.map(nameOf));
  const rest = module.replaceAll(definition, (whole, name) => (names.has(name) ? whole : ""));
  return { text: [rest, ...ordinary, ""].join("...\n"), functions: ordinary };
}

/** Bodies by name, with registers numbered in order of appearance. A function that fails has none. */
function select(llc, triple, text) {
  const flags = ["-run-pass=instruction-select", "-global-isel-abort=0", "-disable-gisel-legality-check"];
  const functions = documents(run([...llc, `-mtriple=${triple}`, ...flags, "-simplify-mir", "-x", "mir"], text)).slice(
    1,
  );
  const selected = functions.filter((document) => !/^failedISel: +true/m.test(document));
  return new Map(
    selected.map((document) => {
      const numbers = new Map();
      const renumber = (old) => numbers.get(old) ?? numbers.set(old, `%${numbers.size}`).get(old);
      return [nameOf(document), document.slice(document.indexOf("\nbody:")).replaceAll(/%\d+/g, renumber)];
    }),
  );
}

for (const triple of process.argv.length > 2 ? process.argv.slice(2) : ["aarch64"]) {
  const { text, functions } = ordinaryPart(generate(triple), await load(triple));
  const theirs = select([join(LLVM_BIN, "llc")], triple, text);
  const ours = select(mirlit, triple, text);
  const different = functions.filter(
    (each) => theirs.has(nameOf(each)) && ours.get(nameOf(each)) !== theirs.get(nameOf(each)),
  );
  for (const document of different.slice(0, Number(process.env.SHOW ?? 0))) {
    const name = nameOf(document);
    console.log(
      `${name} ${/^#.*/m.exec(document)[0]}\nLLVM:${theirs.get(name)}mirlit:${ours.get(name) ?? " cannot select\n"}`,
    );
  }
  const failed = different.filter((document) => !ours.has(nameOf(document))).length;
  console.log(
    `${triple}: of ${theirs.size} functions that LLVM selects, ${theirs.size - different.length} come out the same, ` +
      `${different.length - failed} differently, and ${failed} are not selected`,
  );
}
