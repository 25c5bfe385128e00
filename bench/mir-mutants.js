// Damages functions at random, and compares what the real llc and the built-in one say of each.
// usage: node bench/mir-mutants.js [--count N] [--seed N] FILE_OR_FOLDER…
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { mirFiles, runBuiltIn, runReal, targetOptions } from "./llc-pair.js";

const { values, positionals } = parseArgs({
  options: { count: { type: "string", default: "500" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
let draws = 0;
const pick = (items) =>
  items[Number.parseInt(hash("sha1", `${values.seed} ${draws++}`).slice(0, 8), 16) % items.length];

/** A match of each pattern may stand in for another. */
const KINDS = [
  /%\d+/g,
  /(?<=\()(s\d+|p\d|<.*?>)(?=\))/g,
  /\$\w+/g,
  /%bb\.\d+/g,
  /\b[A-Z]\w+/g,
  /(?<=:)\w+/g,
  /(?<= )\d+/g,
];
const FLAGS = ["killed ", "dead ", "undef ", "implicit ", "renamable "];

function replaceOne(body, pattern, replace) {
  const match = pick([...body.matchAll(pattern)]);
  return match ? body.slice(0, match.index) + replace(match[0]) + body.slice(match.index + match[0].length) : body;
}

const swap = (body, pattern) => replaceOne(body, pattern, () => pick(body.match(pattern)));
const MUTATIONS = [
  ...KINDS.map((pattern) => (body) => swap(body, pattern)),
  (body) => replaceOne(body, /[%$]\w+/g, (register) => pick(FLAGS) + register),
  (body) => replaceOne(body, /^ {4}.*\n/gm, () => ""),
  (body) => swap(body, /^ {4}.*\n/gm),
  (body) => replaceOne(body, /, [^,\n]+/g, (operand) => pick(["", operand + operand])),
  (body) => replaceOne(body, /\S/g, () => ""),
];

/** The output without its IR module, the verifier's messages, or the first error without its place. */
function verdictOf({ output, error }) {
  if (output) return output.slice(output.indexOf("\n...\n"));
  if (/Found \d+ machine code errors/.test(error))
    return error.match(/(?<=Bad machine code: ).*(?= \*\*\*)/g).join("\n");
  return (
    /^(?:\S+: )?error: (?:<stdin>[:\d]*: )?(.*)/m.exec(error)?.[1] ?? (error.startsWith("internal") ? error : undefined)
  );
}

const files = mirFiles(positionals);
const counts = { compared: 0, sameOutcome: 0, sameText: 0 };
while (counts.compared < Number(values.count)) {
  const text = readFileSync(pick(files), "utf8");
  const [, head, body] = pick([...text.matchAll(/^(name:[^]*?^body:.*\n)([^]*?)(?=^\.\.\.|^---|$(?![^]))/gm)]) ?? [];
  if (!body) continue;
  const clean = body.replaceAll(/^\s*[;#].*\n/gm, "");
  const mutant = pick(MUTATIONS)(clean);
  if (mutant === clean) continue;
  const input = `${/^--- \|\n[^]*?^\.\.\.\n/m.exec(text)?.[0] ?? ""}---\n${head}${mutant}...\n`;
  const results = [runReal(input, targetOptions(text)), await runBuiltIn(input, targetOptions(text))];
  const [theirs, ours] = results.map(verdictOf);
  if (ours?.startsWith("internal")) process.exitCode = 1;
  // The real llc has crashed before it came to a verdict.
  else if (theirs === undefined) continue;
  counts.compared++;
  counts.sameOutcome += Number(!results[0].output === !results[1].output);
  counts.sameText += Number(ours === theirs);
  if (ours === theirs) continue;
  const [real, builtIn] = [theirs, ours].map((verdict, side) => (results[side].output ? "accepts" : verdict));
  const changed = mutant.split("\n").find((line, index) => line !== clean.split("\n")[index]);
  console.log(`${head.split("\n")[0]}\n${changed}\n  LLVM:   ${real}\n  mirlit: ${builtIn}`);
}
console.log(
  `Of ${counts.compared} mutants, ${counts.sameOutcome} get the same outcome, and ${counts.sameText} the same text.`,
);
