// Runs -run-pass=none on the real llc and on the built-in one, for the scripts that compare their readers.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { runPass } from "../dist/index.js";

const { LLVM_BIN, LLVM_SRC } = process.env;
if (!LLVM_BIN) {
  console.error("Set LLVM_BIN to the folder of llc. With LLVM_SRC set, mirlit reads LLVM's own descriptions.");
  process.exit(2);
}

export function mirFiles(paths) {
  const under = (path) => readdirSync(path, { recursive: true }).map((name) => join(path, name));
  return paths
    .flatMap((path) => (statSync(path).isDirectory() ? under(path) : path))
    .filter((file) => file.endsWith(".mir"));
}

/** The options that choose the target in the file's first RUN line. */
export function targetOptions(text) {
  const line = /RUN:.*\bllc\b(.*)/.exec(text.replaceAll(/\\\n#+ *RUN:/g, " "))?.[1] ?? "";
  const options = line.matchAll(/ --?(mtriple|march|mcpu|mattr|target-abi)[= ]"?([^\s"]+)/g);
  return Array.from(options, ([, name, value]) => `-${name}=${value}`);
}

/** Each of these two gives `{ output }` or `{ error }`. */
export function runReal(input, args) {
  const { status, stdout, stderr } = spawnSync(join(LLVM_BIN, "llc"), ["-run-pass=none", "-x=mir", ...args], {
    input,
    encoding: "utf8",
    timeout: 30_000,
    maxBuffer: 2 ** 30,
    env: { LLVM_DISABLE_SYMBOLIZATION: "1" },
  });
  return status === 0 ? { output: stdout } : { error: stderr };
}

export function runBuiltIn(input, args) {
  return runPass("none", input, { args: LLVM_SRC ? [...args, `-llvm-src=${LLVM_SRC}`] : args }).then(
    (output) => ({ output }),
    (error) => ({ error: error.name === "Error" ? error.message : `internal error: ${error.stack}` }),
  );
}

/** The verifier's report, without the addresses of blocks. */
export function verifierReport(error) {
  return /# Machine code for[^]*Found \d+ machine code errors/.exec(error)?.[0].replaceAll(/ \(0x\w+\)$/gm, "");
}
