// Compares FileCheck with LLVM's on generated pairs: the exit status, and standard error byte for byte.
// Usage: LLVM_BIN=DIR node bench/filecheck-differential.js [PAIRS [FIRST-SEED]]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { generatePair } from "./filecheck-pairs.js";

const [pairs = 10_000, firstSeed = 0] = process.argv.slice(2).map(Number);
if (!process.env.LLVM_BIN) throw new Error("set LLVM_BIN to the folder that holds LLVM's FileCheck");
const folder = mkdtempSync(join(tmpdir(), "filecheck-differential-"));

buildSync({
  stdin: {
    contents: 'export * from "../runner/filecheck/tool.ts"; export * from "../support/capture.ts";',
    resolveDir: fileURLToPath(new URL(".", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  platform: "node",
  define: { PACKAGE_VERSION: '"0"' },
  outfile: join(folder, "ours.mjs"),
});
const { capture, fileCheck } = await import(pathToFileURL(join(folder, "ours.mjs")));

/** Leaves out the documented differences: our notes on later mismatches, and the program's path. */
function comparable(stderr) {
  return stderr
    .replace(/^.*note: .*: also (has no|does not) match.*\n.*\n(.*\^\n)?/gm, "")
    .replace(/^(\x1b\[0m)+/gm, "")
    .replace(/command line: {2}\S*FileCheck/, "");
}

const tally = { statuses: [0, 0, 0], llvmDied: [], documented: [], otherStatus: [], otherText: [] };
for (let seed = firstSeed; seed < firstSeed + pairs; seed++) {
  const { args: options, checks, input } = generatePair(seed);
  const args = ["checks.txt", ...options];
  writeFileSync(join(folder, "checks.txt"), checks);
  const settings = { cwd: folder, input, env: {}, timeout: 2000, encoding: "utf8" };
  const theirs = spawnSync(join(process.env.LLVM_BIN, "FileCheck"), args, settings);
  const ours = await capture(fileCheck, { args, cwd: folder, stdin: input });
  if (pairs === 1)
    console.log(`${args.join(" ")}\n${checks}---\n${input}--- LLVM\n${theirs.stderr}--- ours\n${ours.stderr}`);

  if (theirs.status !== null) tally.statuses[theirs.status]++;
  if (theirs.status === null) tally.llvmDied.push(seed);
  else if (theirs.stderr.includes("Can't back-reference more than 9")) tally.documented.push(seed);
  else if (theirs.status !== ours.status) tally.otherStatus.push(seed);
  else if (comparable(theirs.stderr) !== comparable(ours.stderr)) tally.otherText.push(seed);
}
rmSync(folder, { recursive: true });

const listed = (seeds) => `${seeds.length}${seeds.length > 0 ? ` (seeds ${seeds.slice(0, 20).join(" ")})` : ""}`;
console.log(
  `${pairs} pairs; LLVM passes ${tally.statuses[0]}, fails ${tally.statuses[1]}, refuses ${tally.statuses[2]}`,
);
console.log(`LLVM crashes or hangs: ${listed(tally.llvmDied)}`);
console.log(`more than nine back-references: ${listed(tally.documented)}`);
console.log(`another exit status: ${listed(tally.otherStatus)}`);
console.log(`same status, other messages: ${listed(tally.otherText)}`);
process.exitCode = tally.otherStatus.length > 0 ? 1 : 0;
