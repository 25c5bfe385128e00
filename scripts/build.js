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

// Cached imports are keyed by the code that made them. Minified, it ignores comments, types and what it does not use.
const importer = await build({
  stdin: {
    contents: ["cold-import", "entry", "pages"].map((name) => `export * from "./${name}.ts";`).join(""),
    resolveDir: "passes/rules/load",
  },
  bundle: true,
  minify: true,
  write: false,
  format: "esm",
  platform: "node",
  packages: "external",
});
const importerHash = hash("sha256", importer.outputFiles[0].contents);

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
