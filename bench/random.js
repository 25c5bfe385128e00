// Compares the built-in llc with LLVM's on random functions.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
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

const BATCH = 50;
const GIVES_UP = "(gives up)\n";
const flags = [`-mtriple=${options.triple}`, `-run-pass=${options.passes}`, "-global-isel-abort=0", ...positionals];
const nameOf = (document) => /^name: +(\S+)/m.exec(document)?.[1];

/** The body, with its virtual registers numbered in order of appearance. */
function canonical(document) {
  if (/^failedISel: +true/m.test(document)) return GIVES_UP;
  const numbers = new Map();
  const renumber = (name) => `%${numbers.get(name) ?? numbers.set(name, numbers.size).size - 1}`;
  const body = document.slice(document.search(/^body:/m));
  return body.replaceAll(/%\d+\b/g, renumber).replaceAll(/^\s*\n/gm, "");
}

/** For each function, its `body`, or the `error` if the tool crashed or hung on it. */
function run([program, ...args], documents, timeout) {
  const { status, stdout, stderr } = spawnSync(program, [...args, ...flags, "-x", "mir", "-o", "-", "-"], {
    input: documents.join(""),
    encoding: "utf8",
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: "1" },
    timeout,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 30,
  });
  if (status === 0)
    return stdout
      .split(/^(?=---)/m)
      .filter(nameOf)
      .map((output) => ({ body: canonical(output) }));
  if (documents.length === 1) return [{ error: stderr || "no answer\n" }];
  const blamed = /on function '@(\w+)'|^- function: +(\w+)/m.exec(stderr ?? "");
  const culprit = documents.findIndex((document) => nameOf(document) === (blamed?.[1] ?? blamed?.[2]));
  const [from, to] = culprit < 0 ? [documents.length >> 1, documents.length >> 1] : [culprit, culprit + 1];
  const again = (part) => (part.length > 0 ? run([program, ...args], part, timeout) : []);
  return [...again(documents.slice(0, from)), ...(to > from ? [{ error: stderr }] : []), ...again(documents.slice(to))];
}

const documents = Array.from({ length: Number(options.count) }, (_, index) =>
  randomFunction(Number(options.seed) + index, machine, {
    size: options.size && Number(options.size),
    families: options.families?.split(","),
    ...Object.fromEntries((options.without?.split(",") ?? []).map((name) => [name, false])),
  }),
);

function compare() {
  const llc = [join(process.env.LLVM_BIN, "llc"), "-verify-machineinstrs"];
  const mirlit = [
    process.execPath,
    fileURLToPath(new URL("../dist/mirlit.js", import.meta.url)),
    "llc",
    ...options.ours,
  ];
  const tally = { same: 0, bothGiveUp: 0, differ: 0, unanswered: 0, ourFaults: 0 };
  const ours = run([...mirlit, "-verify-machineinstrs"], documents, 600_000);
  for (let first = 0; first < documents.length; first += BATCH) {
    for (const [offset, theirs] of run(llc, documents.slice(first, first + BATCH), 1500).entries()) {
      const { body, error } = ours[first + offset];
      const verdict = theirs.error
        ? "unanswered"
        : body !== theirs.body
          ? "differ"
          : body === GIVES_UP
            ? "bothGiveUp"
            : "same";
      tally[verdict]++;
      if (error) tally.ourFaults++;
      if (!options.keep || (verdict !== "differ" && !error)) continue;
      const stem = join(options.keep, nameOf(documents[first + offset]));
      mkdirSync(options.keep, { recursive: true });
      writeFileSync(`${stem}.mir`, documents[first + offset]);
      writeFileSync(`${stem}.llc`, theirs.body ?? theirs.error);
      writeFileSync(`${stem}.mirlit`, body ?? error);
    }
  }
  const { same, bothGiveUp, differ, unanswered, ourFaults } = tally;
  const share = (agreeing) =>
    `${agreeing} of ${agreeing + differ} (${((100 * agreeing) / (agreeing + differ)).toFixed(1)}%)`;
  console.log(`${options.triple}, seeds from ${options.seed}: ${share(same + bothGiveUp)} agree`);
  console.log(`  without the ${bothGiveUp} that both give up on: ${share(same)}`);
  console.log(`  left out, as LLVM crashes, hangs or writes invalid code: ${unanswered}`);
  console.log(`  mirlit crashes or writes invalid code: ${ourFaults}`);
  if (ourFaults > 0) process.exitCode = 1;
}

if (options.print) process.stdout.write(documents.join(""));
else compare();
