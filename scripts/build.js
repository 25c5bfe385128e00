// Bundles the package into dist/. With --tests it also bundles the unit tests into build/.
// Both folders are flat and one level deep, which support/package.ts relies on.
import { hash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const sources = ["api", "bench", "bin", "config", "lit-tests", "passes", "runner", "support", "update-scripts"].flatMap(
  (folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
);

// Cached imports are keyed by the code that made them.
const importerSources = sources.filter(
  (file) => /^passes.(tablegen|rules).*\.ts$/.test(file) && !/\.test|\b(matcher|report|cxx)\b/.test(file),
);
const importerHash = hash(
  "sha256",
  importerSources
    .toSorted((a, b) => (a < b ? -1 : 1))
    .map((file) => readFileSync(file, "utf8"))
    .join(""),
);

function entries(suffix, nameOf) {
  return Object.fromEntries(sources.filter((file) => file.endsWith(suffix)).map((file) => [nameOf(file), file]));
}

async function bundle(outdir, entryPoints) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    define: { PACKAGE_VERSION: JSON.stringify(version), IMPORTER_HASH: JSON.stringify(importerHash) },
    logLevel: "warning",
  });
}

await bundle("dist", {
  mirlit: "bin/mirlit.ts",
  index: "api/index.ts",
  target: "api/target.ts",
  "node-test": "runner/node-test.ts",
  ...entries(".worker.ts", (file) => basename(file, ".ts")),
});
chmodSync("dist/mirlit.js", 0o755);

if (process.argv.includes("--tests")) {
  await bundle(
    "build",
    entries(".test.ts", (file) => file.slice(0, -".ts".length).replaceAll(/[\\/]/g, "-")),
  );
}
