// Compares what the built-in llc and the real one print for -run-pass=none, byte for byte, with and without -simplify-mir.
// usage: LLVM_BIN=… LLVM_SRC=… node bench/mir-round-trip.js [--diff] FILE_OR_FOLDER…
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { structuredPatch } from "diff";
import { runPass } from "../dist/index.js";

const { LLVM_BIN, LLVM_SRC } = process.env;
const { values, positionals } = parseArgs({ options: { diff: { type: "boolean" } }, allowPositionals: true });
if (!LLVM_BIN || !LLVM_SRC || positionals.length === 0) {
  console.error("usage: LLVM_BIN=… LLVM_SRC=… node bench/mir-round-trip.js [--diff] FILE_OR_FOLDER…");
  process.exit(2);
}

const files = positionals
  .flatMap((path) =>
    statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).map((name) => join(path, name)) : path,
  )
  .filter((file) => file.endsWith(".mir"));

/** The options that choose the target in the file's first RUN line. */
function targetOptions(text) {
  const line = /RUN:.*\bllc\b(.*)/.exec(text.replaceAll(/\\\n#+ *RUN:/g, " "))?.[1] ?? "";
  return Array.from(
    line.matchAll(/ --?(mtriple|march|mcpu|mattr|target-abi)[= ]"?([^\s"]+)/g),
    ([, name, value]) => `-${name}=${value}`,
  );
}

/** A report of the verifier is compared too, but for the addresses of blocks. Any other failure need only be one. */
function failure(stderr) {
  const report = /# Machine code for[^]*Found \d+ machine code errors/.exec(stderr)?.[0];
  return report?.replaceAll(/ \(0x\w+\)$/gm, "") ?? "fails\n";
}

function real(text, args) {
  const options = {
    input: text,
    encoding: "utf8",
    timeout: 30_000,
    maxBuffer: 2 ** 30,
    env: { LLVM_DISABLE_SYMBOLIZATION: "1" },
  };
  const { status, stdout, stderr } = spawnSync(join(LLVM_BIN, "llc"), ["-run-pass=none", "-x=mir", ...args], options);
  return status === 0 ? stdout : failure(stderr);
}

let agreeing = 0;
let total = 0;
for (const file of files) {
  const text = readFileSync(file, "utf8");
  for (const args of [targetOptions(text), [...targetOptions(text), "-simplify-mir"]]) {
    const theirs = real(text, args);
    let message = "";
    const ours = await runPass("none", text, { args: [...args, `-llvm-src=${LLVM_SRC}`] }).catch((error) =>
      failure((message = error.message)),
    );
    total++;
    if (ours === theirs) agreeing++;
    else console.log(`${file} ${args.join(" ")}${ours === "fails\n" ? `\n${message}` : ""}`);
    if (ours === theirs || !values.diff || ours === "fails\n") continue;
    for (const { lines } of structuredPatch("", "", theirs, ours, "", "", { context: 0 }).hunks)
      console.log(lines.join("\n"));
  }
}
console.log(`${agreeing} of ${total} outputs are identical`);
process.exitCode = agreeing === total ? 0 : 1;
