// Runs a corpus of LLVM's tests on the built-in tools, and fails if one that used to pass no longer does.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `usage: npm run conformance -- DIR [--update] [--list FILE]
  DIR          a lit suite, or a folder of one
  --update     records the tests that pass now
  --list FILE  the names that must pass; bench/conformance.txt by default`;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { update: { type: "boolean" }, list: { type: "string", default: here("conformance.txt") } },
});
// npm runs scripts in the package's folder, wherever it was called.
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? ".", path);
if (positionals.length !== 1 || !existsSync(fromCaller(positionals[0]))) {
  console.error(USAGE);
  process.exit(2);
}
const [corpus, list] = [positionals[0], options.list].map(fromCaller);

/** Each test's verdict, by its path in the suite. */
function runCorpus() {
  const scratch = mkdtempSync(join(tmpdir(), "mirlit-conformance-"));
  const results = join(scratch, "results.json");
  const flags = [
    "--llc=builtin",
    "--filecheck=builtin",
    "--timeout=120",
    "--skip-test-time-recording",
    "-q",
    "-o",
    results,
  ];
  const { stdout, stderr } = spawnSync(process.execPath, [here("../dist/mirlit.js"), ...flags, corpus], {
    encoding: "utf8",
    env: { ...process.env, CORPUS_OUT: scratch },
    maxBuffer: 2 ** 30,
  });
  const tests = existsSync(results) ? JSON.parse(readFileSync(results, "utf8")).tests : [];
  rmSync(scratch, { recursive: true });
  if (tests.length === 0) {
    console.error(`${stdout}${stderr}No test ran.`);
    process.exit(2);
  }
  return new Map(tests.map(({ name, code }) => [name.split(" :: ")[1], code]));
}

const verdicts = runCorpus();
const names = [...verdicts.keys()].sort((a, b) => (a < b ? -1 : 1));
const passes = (name) => ["PASS", "XFAIL"].includes(verdicts.get(name));
const folderOf = (name) => name.slice(0, name.lastIndexOf("/") + 1);
const folders = new Set(names.map(folderOf));
for (const folder of folders) {
  const own = names.filter((name) => folderOf(name) === folder);
  console.log(`${String(own.filter(passes).length).padStart(4)} of ${String(own.length).padStart(4)}  ${folder}`);
}

const recorded = existsSync(list) ? readFileSync(list, "utf8").split(/\r?\n/).filter(Boolean) : [];
// Only a folder that ran can lose a test. A listed file that has gone from one counts as lost.
const lost = recorded.filter((name) => folders.has(folderOf(name)) && !passes(name));
const gained = names.filter((name) => passes(name) && !recorded.includes(name));
for (const name of lost) console.log(`no longer passes: ${name} (${verdicts.get(name) ?? "missing"})`);
if (options.update) {
  const kept = [...recorded.filter((name) => !lost.includes(name)), ...gained].sort((a, b) => (a < b ? -1 : 1));
  writeFileSync(list, kept.map((name) => `${name}\n`).join(""));
  console.log(`Recorded ${gained.length} more and ${lost.length} fewer.`);
} else {
  if (gained.length > 0) console.log(`${gained.length} more pass than are recorded; add them with --update.`);
  if (lost.length > 0) process.exitCode = 1;
}
