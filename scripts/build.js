// Bundles the package into dist/. With --tests it also bundles the unit tests, conformance/ and bench/ into build/.
// Both folders are flat and one level deep, which support/package.ts relies on.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const FOLDERS = [
  "api",
  "bin",
  "config",
  "conformance",
  "lit-tests",
  "passes",
  "runner",
  "scripts",
  "support",
  "update-scripts",
];
const sources = FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));

function entries(suffix, nameOf) {
  return Object.fromEntries(sources.filter((file) => file.endsWith(suffix)).map((file) => [nameOf(file), file]));
}

const ENTRY_POINTS = {
  mirlit: "bin/mirlit.ts",
  index: "api/index.ts",
  target: "api/target.ts",
  "node-test": "api/node-test.ts",
  ...entries(".worker.ts", (file) => basename(file, ".ts")),
};

const ESM = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  alias: { "mirlit/target": "./api/target.ts" },
  logLevel: "warning",
};

/** Cached imports are keyed by the code that made them. Minified, it ignores comments, types and unused code. */
async function importerHash() {
  const contents = ["cold-import", "cache", "reimport/amended"].map((name) => `export * from "./${name}.ts";`).join("");
  const stdin = { contents, resolveDir: "passes/load" };
  const { outputFiles } = await build({ ...ESM, stdin, minify: true, write: false });
  return hash("sha256", outputFiles[0].contents);
}

const define = { PACKAGE_VERSION: JSON.stringify(version), IMPORTER_HASH: JSON.stringify(await importerHash()) };

const COMMON_JS = { ...ESM, format: "cjs", define: { ...define, "import.meta.url": "importMetaUrl" } };

/** dist/loader.cjs, which runs the bundle through V8's code cache. */
function buildLoader() {
  const js = '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;';
  return build({ ...COMMON_JS, entryPoints: ["bin/loader.ts"], outfile: "dist/loader.cjs", banner: { js } });
}

/** dist/bundle.cjs: all of mirlit as one function, so each module exists once. A module runs on first use. */
function buildBundle() {
  const lazyEntries = Object.entries(ENTRY_POINTS).map(([name, file]) => `"${name}": () => require("./${file}")`);
  const importFileFromLoader = {
    name: "import-file",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\/import-file\.ts$/ }, () => ({ path: "./loader.cjs", external: true })),
  };
  return build({
    ...COMMON_JS,
    stdin: { contents: `module.exports = { ${lazyEntries.join(", ")} };`, resolveDir: "." },
    outfile: "dist/bundle.cjs",
    banner: { js: '(function (module, require, importMetaUrl) { "use strict";' },
    footer: { js: "})" },
    minifyWhitespace: true,
    lineLimit: 200,
    // Code from V8's cache cannot call import(): packages are required, and a user's files go through the loader.
    supported: { "dynamic-import": false },
    logOverride: { "unsupported-dynamic-import": "error" },
    plugins: [importFileFromLoader],
  });
}

/** A program is CommonJS, which Node starts sooner. An entry point with exports is an ES module. */
async function writeEntryPoints() {
  const options = { ...ESM, entryPoints: ENTRY_POINTS, outdir: "dist", splitting: true, write: false, metafile: true };
  const { outputs } = (await build(options)).metafile;
  for (const name of Object.keys(ENTRY_POINTS)) {
    const { exports } = outputs[`dist/${name}.js`];
    if (exports.length === 0) {
      const program = `#!/usr/bin/env node\nrequire("./loader.cjs").load("${name}");\n`;
      writeFileSync(`dist/${name}.cjs`, program, { mode: 0o755 });
    } else {
      const lines = exports.map((each) => `export ${each === "default" ? each : `const ${each} =`} entry.${each};\n`);
      const header = `import loader from "./loader.cjs";\nconst entry = loader.load("${name}");\n`;
      writeFileSync(`dist/${name}.js`, header + lines.join(""));
    }
  }
}

function buildTests() {
  const entryPoints = {
    ...entries(".test.ts", (file) => file.slice(0, -".ts".length).replaceAll(/[\\/]/g, "-")),
    conformance: "conformance/main.ts",
    bench: "bench/main.ts",
    "fuzz-worker": "conformance/fuzz/worker.ts",
  };
  rmSync("build", { recursive: true, force: true });
  return build({ ...ESM, define, entryPoints, outdir: "build", splitting: true });
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([buildLoader(), buildBundle()]);
await writeEntryPoints();
if (process.argv.includes("--tests")) await buildTests();
