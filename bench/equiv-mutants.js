// Spoils legalized functions in small ways, and counts how many of the changes `mirlit equiv` catches.
// A mutant that survives is tried on many more inputs, from another seed. It changes meaning if those tell it apart.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runMirlit, verdictsIn } from "./in-process.js";
import { RANDOM_MACHINES, randomFunction } from "./random-functions.js";

const USAGE = `usage: node bench/equiv-mutants.js [options] [FOLDER...]
  FOLDER       of legalizer tests
  --random N   also this many random functions for AArch64 and for RV32
  --share N    the percentage of functions that get a mutant; 100 by default
  --seed N
  --show       prints each survivor`;

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    random: { type: "string", default: "0" },
    share: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
    show: { type: "boolean" },
  },
});
if (folders.length === 0 && options.random === "0") {
  console.error(USAGE);
  process.exit(2);
}

/** The numbers of inputs: of `--verify-semantics`, of `mirlit equiv`, and of the search that judges both. */
const [BRISK, THOROUGH, DEEP] = [300, 2000, 20_000];

let state = Number(options.seed);
const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
const pick = (items) => items[below(items.length)];

const KIN = [
  "G_ADD G_SUB G_MUL G_AND G_OR G_XOR",
  "G_SHL G_LSHR G_ASHR",
  "G_ZEXT G_SEXT G_ANYEXT",
  "G_ZEXTLOAD G_SEXTLOAD",
  "G_SDIV G_UDIV G_SREM G_UREM G_UMULH G_SMULH",
  "G_SMIN G_SMAX G_UMIN G_UMAX",
  "G_UADDO G_USUBO G_SADDO G_SSUBO",
  "G_UADDE G_USUBE G_SADDE G_SSUBE",
  "G_CTLZ G_CTTZ G_CTPOP",
  "G_FADD G_FSUB G_FMUL G_FDIV G_FMINNUM G_FMAXNUM",
  "G_FPTOSI G_FPTOUI",
  "G_SITOFP G_UITOFP",
  "eq ne ugt uge ult ule sgt sge slt sle".replaceAll(/\w+/g, "intpred($&)"),
  "oeq ogt oge olt ole one ueq ugt uge ult ule une".replaceAll(/\w+/g, "floatpred($&)"),
].map((words) => words.split(" "));
const FLAGS = {
  ...Object.fromEntries(["G_ADD", "G_SUB", "G_MUL", "G_SHL"].map((opcode) => [opcode, ["nuw", "nsw"]])),
  ...Object.fromEntries(["G_LSHR", "G_ASHR", "G_UDIV", "G_SDIV"].map((opcode) => [opcode, ["exact"]])),
  G_OR: ["disjoint"],
  G_ZEXT: ["nneg"],
  G_ICMP: ["samesign"],
};
const ORDERED =
  /= (\w+ )*G_(SUB|SHL|[LA]SHR|[SU]DIV|[SU]REM|[SU]SUB\w+|SELECT|[IF]CMP|FSUB|FDIV|MERGE_VALUES|BUILD_VECTOR|CONCAT_VECTORS) /;

/** Each gives the changed line, or the same one if it does not apply. */
const MUTATIONS = {
  constant: (line) =>
    line.replace(/G_CONSTANT i(\d+) (-?\d+)/, (_, width, digits) => {
      const value = pick([
        BigInt(digits) + 1n,
        BigInt(digits) - 1n,
        BigInt(digits) ^ (1n << BigInt(below(Number(width)))),
      ]);
      return `G_CONSTANT i${width} ${BigInt.asIntN(Number(width), value)}`;
    }),
  opcode: (line) =>
    line.replace(/\w+pred\(\w+\)|\bG_(?![IF]CMP)\w+/, (word) => {
      const others = KIN.find((kin) => kin.includes(word))?.filter((other) => other !== word);
      return others ? pick(others) : word;
    }),
  operands: (line) =>
    ORDERED.test(line)
      ? line.replace(/(%\w+)(?:\([^()]*\))?, (%\w+)(?:\([^()]*\))?$/, (all, a, b) => (a === b ? all : `${b}, ${a}`))
      : line,
  mask: (line) => line.replace(/G_(?:AND|SEXT_INREG) (%\w+), .*/, "COPY $1"),
  flag: (line) =>
    line.replace(/= (G_\w+)/, (all, opcode) => (FLAGS[opcode] ? `= ${pick(FLAGS[opcode])} ${opcode}` : all)),
};

/** One change in a function's document. */
function mutate(document) {
  const lines = document.split("\n");
  const choices = Object.entries(MUTATIONS)
    .map(([kind, change]) =>
      lines
        .map((line, at) => ({ kind, at, line, changed: change(line) }))
        .filter(({ line, changed }) => line !== changed),
    )
    .filter(({ length }) => length > 0);
  if (choices.length === 0) return undefined;
  const mutant = pick(pick(choices));
  return { ...mutant, text: lines.with(mutant.at, mutant.changed).join("\n") };
}

const scratch = mkdtempSync(join(tmpdir(), "equiv-mutants-"));
const tallies = Object.fromEntries(
  Object.keys(MUTATIONS).map((kind) => [kind, { made: 0, brisk: 0, thorough: 0, deep: 0 }]),
);

async function measure(label, source, target) {
  const { stdout } = await runMirlit(
    ["llc", ...target, "-run-pass=legalizer", "-global-isel-abort=0", "-x=mir"],
    source,
  );
  const before = join(scratch, "before.mir");
  writeFileSync(before, source);
  const those = async (kind, names, after, inputs) => {
    if (names.length === 0) return [];
    const args = [
      "equiv",
      ...target,
      `-inputs=${inputs}`,
      `-seed=${inputs}`,
      `-function=${names.join(",")}`,
      before,
      "-",
    ];
    return verdictsIn((await runMirlit(args, after)).stdout).flatMap((each) =>
      kind.includes(each.kind) ? [each.name] : [],
    );
  };
  const mutants = new Map();
  const spoilt = stdout.replaceAll(/^name: +(\S+)\n.*?^\.\.\.$/gms, (document, name) => {
    const mutant = below(100) < Number(options.share) && !/^failedISel: +true/m.test(document) && mutate(document);
    if (mutant) mutants.set(name, mutant);
    return mutant ? mutant.text : document;
  });
  // Only a function that is decided can have a mutant that counts.
  let alive = await those(["SAME"], [...mutants.keys()], stdout, 32);
  for (const name of alive) tallies[mutants.get(name).kind].made++;
  for (const [stage, inputs] of Object.entries({ brisk: BRISK, thorough: THOROUGH, deep: DEEP })) {
    const caught = await those(["DIFFERENT"], alive, spoilt, inputs);
    for (const name of caught) tallies[mutants.get(name).kind][stage]++;
    alive = alive.filter((name) => !caught.includes(name));
    for (const name of options.show && stage !== "brisk" ? (stage === "deep" ? [...caught, ...alive] : caught) : []) {
      const { line, changed } = mutants.get(name);
      console.log(
        `${caught.includes(name) ? `caught by ${inputs}` : "survives"}: ${label} ${name}: ${line.trim()} => ${changed.replace(/.*= /, "")}`,
      );
    }
  }
}

for (const folder of folders) {
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".mir"))) {
    const source = readFileSync(join(folder, name), "utf8");
    const run = /RUN:.*\bllc\b(.*)/.exec(source.replaceAll(/\\\n#+ *RUN:/g, " "))?.[1] ?? "";
    const target = Array.from(
      run.matchAll(/ --?(mtriple|mcpu|mattr)[= ](\S+)/g),
      ([, option, value]) => `-${option}=${value}`,
    );
    await measure(name, source, target);
  }
}
for (const triple of options.random === "0" ? [] : ["aarch64", "riscv32"]) {
  const documents = Array.from({ length: Number(options.random) }, () =>
    randomFunction(below(2 ** 31), RANDOM_MACHINES[triple], { vectors: triple === "aarch64" }),
  );
  await measure(triple, documents.join(""), [`-mtriple=${triple}`]);
}
rmSync(scratch, { recursive: true });

const total = { made: 0, brisk: 0, thorough: 0, deep: 0 };
for (const tally of Object.values(tallies)) for (const key in total) total[key] += tally[key];
for (const [kind, { made, brisk, thorough, deep }] of Object.entries({ ...tallies, total })) {
  const changing = brisk + thorough + deep;
  const share = (count) => `${count} (${((100 * count) / changing).toFixed(1)}%)`;
  console.log(
    `${kind}: ${changing} of ${made} change meaning; ${BRISK} inputs catch ${share(brisk)}, ${THOROUGH} catch ${share(brisk + thorough)}`,
  );
}
