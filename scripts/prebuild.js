// Imports the built-in targets into prebuilt/, which ships with the package, so that a first run imports nothing.
import { execFile } from "node:child_process";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const folder = resolve("prebuilt");
const options = { env: { ...process.env, MIRLIT_CACHE: folder, MIRLIT_TARGETS: undefined }, maxBuffer: Infinity };

rmSync(folder, { recursive: true, force: true });
await Promise.all(
  ["aarch64", "riscv64", "amdgcn"].map((triple) =>
    promisify(execFile)(process.execPath, ["dist/mirlit.cjs", "rules", "--format=tsv", `-mtriple=${triple}`], options),
  ),
);
for (const name of readdirSync(folder)) {
  // Compiled code suits only this Node, and provenance serves only edits.
  if (name.startsWith("code-") || name.includes("-provenance-")) rmSync(join(folder, name));
  // The name of an import ends in a hash of where the package is.
  else renameSync(join(folder, name), join(folder, name.replace(/-\w+\./, ".")));
}
