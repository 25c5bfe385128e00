// Compares the built-in llc with LLVM's on random functions.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { compare } from "./llc-agreement.js";
import { OPERATION_FAMILIES, RANDOM_MACHINES, randomFunction } from "./random-functions.js";

const USAGE = `usage: LLVM_BIN=FOLDER node bench/random.js [options] [-- LLC-OPTIONS]
  --triple T        ${Object.keys(RANDOM_MACHINES).join(", ")}
  --passes A,B      legalizer by default
  --count N         1000 by default
  --seed N          the first seed; a fresh one by default
  --size N          operations in a function; 1 to 8 by default
  --families A,B    of ${OPERATION_FAMILIES.join(", ")}
  --without A,B     of oddSizes, wideScalars, vectors, branches
  --ours=OPTION     for the built-in llc alone
  --keep FOLDER     writes each input that differs there, with both outputs
  --print           only prints the functions`;

const text = { type: "string" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    triple: { ...text, default: "aarch64" },
    passes: { ...text, default: "legalizer" },
    count: { ...text, default: "1000" },
    seed: { ...text, default: String(randomInt(2 ** 31)) },
    size: text,
    families: text,
    without: text,
    ours: { ...text, multiple: true, default: [] },
    keep: text,
    print: { type: "boolean" },
    help: { type: "boolean" },
  },
});
const machine = RANDOM_MACHINES[options.triple];
if (options.help || !machine || !(options.print || process.env.LLVM_BIN)) {
  console.error(USAGE);
  process.exit(2);
}

const documents = Array.from({ length: Number(options.count) }, (_, index) =>
  randomFunction(Number(options.seed) + index, machine, {
    size: options.size && Number(options.size),
    families: options.families?.split(","),
    ...Object.fromEntries((options.without?.split(",") ?? []).map((name) => [name, false])),
  }),
);

const flags = [`-mtriple=${String(options.triple)}`, `-run-pass=${String(options.passes)}`, ...positionals];
if (options.print) process.stdout.write(documents.join(""));
else compare(`${String(options.triple)}, seeds from ${String(options.seed)}`, documents, flags, options);
