// Compares every field of every record with `llvm-tblgen -dump-json`.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/tablegen-records.js DUMP-FOLDER TARGET…
// The dumps are large, so they are kept in DUMP-FOLDER for the next run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [folder, ...targets] = process.argv.slice(2);
const { LLVM_BIN, LLVM_SRC } = process.env;
if (targets.length === 0 || !LLVM_BIN || !LLVM_SRC) {
  console.error("usage: LLVM_BIN=… LLVM_SRC=… node bench/tablegen-records.js DUMP-FOLDER TARGET…");
  process.exit(2);
}

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const outfile = inPackage("build/bench-tablegen.js");
const entryPoints = [inPackage("passes/tablegen/index.ts")];
buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
const { Bits, compareNames, Dag, readTableGen, TdRecord } = await import(outfile);

/** Each top-level entry of a dump, still as bytes: the whole may be longer than a string can be. */
function splitDump(bytes) {
  const entries = new Map();
  const [quote, backslash] = Buffer.from('"\\');
  const [opening, closing] = [Buffer.from("{["), Buffer.from("}]")];
  let [depth, start, name] = [0, 0, ""];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === quote) {
      const from = at++;
      while (bytes[at] !== quote) at += bytes[at] === backslash ? 2 : 1;
      if (depth === 1) name = JSON.parse(bytes.toString("utf8", from, at + 1));
    } else if (byte === opening[0] || byte === opening[1]) {
      if (depth++ === 1) start = at;
    } else if ((byte === closing[0] || byte === closing[1]) && --depth === 1) {
      entries.set(name, bytes.subarray(start, at + 1));
    }
  }
  entries.delete("!instanceof");
  return entries;
}

const unnumbered = (text) => text.replaceAll(/anonymous_\d+/g, "anonymous_");
const isNumbered = (name) => name.includes("anonymous_");

function compare(target) {
  const includes = [join(LLVM_SRC, "include"), join(LLVM_SRC, "lib/Target", target)];
  const main = join(includes[1], `${target}.td`);
  const dump = join(folder, `${target}.json`);
  if (!existsSync(dump)) {
    const args = ["-dump-json", ...includes.flatMap((include) => ["-I", include]), main, "-o", dump];
    execFileSync(join(LLVM_BIN, "llvm-tblgen"), args);
  }
  const entries = splitDump(readFileSync(dump));
  const theirRecord = (name) => JSON.parse(entries.get(name).toString());
  const { records } = readTableGen(main, includes);
  const problems = [];
  const paired = new Map();

  // LLVM may keep several equal records for one `Class<…>` value, so one of ours may stand for many.
  function pair(record, name) {
    if (!paired.has(name)) paired.set(name, record);
    return paired.get(name) === record;
  }

  function sameBit(bit, theirs) {
    if (bit === null || typeof bit === "number") return bit === theirs;
    return bit.field === theirs?.var && bit.index === theirs.index;
  }

  function same(ours, theirs) {
    if (ours instanceof TdRecord)
      return isNumbered(ours.name) ? entries.has(theirs?.def) && pair(ours, theirs.def) : ours.name === theirs?.def;
    if (ours instanceof Bits)
      return ours.bits.length === theirs?.length && ours.bits.every((bit, index) => sameBit(bit, theirs[index]));
    if (Array.isArray(ours))
      return ours.length === theirs?.length && ours.every((element, index) => same(element, theirs[index]));
    if (ours instanceof Dag) {
      const args = ours.args.map((arg, index) => [arg, ours.names[index] ?? null]);
      return same(ours.operator, theirs?.operator) && ours.operatorName === theirs.name && same(args, theirs.args);
    }
    if (typeof ours === "string")
      return ours === theirs || (typeof theirs === "string" && unnumbered(ours) === unnumbered(theirs));
    return (typeof ours === "bigint" ? Number(ours) : ours) === theirs;
  }

  // Anonymous defs have other numbers than in LLVM, but must come in the same order.
  const signature = (name, place, classes) => `${unnumbered(name)} ${place} ${[...new Set(classes)].join()}`;
  const isDef = ({ range }) => range.file.text.startsWith("def", range.start);
  const ourDefs = records.all().filter((record) => isNumbered(record.name) && (!record.isAnonymous || isDef(record)));
  ourDefs.sort((a, b) => compareNames(a.name, b.name));
  const placeOf = ({ file, start }) => `${basename(file.name)}:${file.lineAt(start).number}`;
  const signatures = new Set(
    ourDefs.map(({ name, range, superclasses }) => signature(name, placeOf(range), superclasses)),
  );
  const theirDefs = [...entries.keys()].filter(isNumbered).filter((name) => {
    const record = theirRecord(name);
    const classes = record["!superclasses"];
    return (
      classes.includes("Pattern") ||
      record["!locs"].some((place) => signatures.has(signature(name, basename(place), classes)))
    );
  });
  if (theirDefs.length !== ourDefs.length) problems.push(`${ourDefs.length} anonymous defs, not ${theirDefs.length}`);
  else theirDefs.sort(compareNames).forEach((name, index) => pair(ourDefs[index], name));

  for (const name of entries.keys()) if (!isNumbered(name) && !records.find(name)) problems.push(`${name} is missing`);
  for (const record of records.all()) {
    if (isNumbered(record.name)) continue;
    if (entries.has(record.name)) pair(record, record.name);
    else problems.push(`${record.name} is extra`);
  }

  let fields = 0;
  for (const [name, record] of paired) {
    const theirs = theirRecord(name);
    const names = Object.keys(theirs).filter((field) => !field.startsWith("!"));
    if (names.length !== record.fieldNames.length) problems.push(`${name} has other fields`);
    if ([...new Set(theirs["!superclasses"])].join() !== record.superclasses.join())
      problems.push(`${name} has other classes`);
    fields += names.length;
    for (const field of names) {
      try {
        if (!same(record.get(field), theirs[field])) problems.push(`${name}.${field} differs`);
      } catch (error) {
        problems.push(`${name}.${field}: ${error.message}`);
      }
    }
  }
  console.log(
    `${target}: ${paired.size} of ${entries.size} records compared, ${fields} fields, ${problems.length} differences`,
  );
  for (const problem of problems.slice(0, 12)) console.log(`  ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}

mkdirSync(folder, { recursive: true });
targets.forEach(compare);
