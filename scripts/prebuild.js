// Imports the built-in targets into prebuilt/, which ships with the package, so that a first run imports nothing.
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { execaNode } from "execa";

const folder = resolve("prebuilt");
const options = { env: { MIRLIT_CACHE: folder, MIRLIT_TARGETS: undefined }, stdout: "ignore" };

rmSync(folder, { recursive: true, force: true });
await Promise.all(
  ["aarch64", "riscv64", "amdgcn"].map((triple) =>
    execaNode("dist/mirlit.cjs", ["rules", "--format=tsv", `-mtriple=${triple}`], options),
  ),
);
for (const name of readdirSync(folder)) {
  // Compiled code suits only this Node. The name of an import ends in a hash of where the package is.
  if (name.startsWith("code-")) rmSync(join(folder, name));
  else renameSync(join(folder, name), join(folder, name.replace(/-\w+\./, ".")));
}
