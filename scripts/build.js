// Bundles the package into dist/. With --tests it also bundles the unit tests and the fuzzer into build/.
// Both folders are flat and one level deep, which support/package.ts relies on.
import { hash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const sources = [
  "api",
  "bench",
  "bin",
  "config",
  "conformance",
  "lit-tests",
  "passes",
  "runner",
  "scripts",
  "support",
  "update-scripts",
].flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));

// Cached imports are keyed by the code that made them. Minified, it ignores comments, types and what it does not use.
const importer = await build({
  stdin: {
    contents: ["cold-import", "entry", "pages"].map((name) => `export * from "./${name}.ts";`).join(""),
    resolveDir: "passes/load",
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

/** The names of an `import`, as a pattern to destructure with. */
const bindings = (names) => names.replaceAll(" as ", ": ");

/** An `import` of one of Node's modules runs all its lazy getters: for node:fs alone, a third of Node's start-up. */
function withLazyBuiltins(code) {
  return code.replace(
    /^import (\{[^}]*\}) from ("node:[\w/]+");$/gm,
    (_, names, module) => `const ${bindings(names)} = process.getBuiltinModule(${module});`,
  );
}

const COMMON = {
  write: false,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  alias: { "mirlit/target": "./api/target.ts" },
  define: { PACKAGE_VERSION: JSON.stringify(version), IMPORTER_HASH: JSON.stringify(importerHash) },
  logLevel: "warning",
};

async function bundle(outdir, entryPoints, options = {}) {
  const { outputFiles } = await build({ ...COMMON, entryPoints, outdir, splitting: true, ...options });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, withLazyBuiltins(text));
}

/** For what a process starts with: Node's loader of ES modules would add a quarter to its start. */
function bundleCommonJs(name, define, options = {}) {
  return bundle(
    "dist",
    { [name]: `bin/${name}.ts` },
    {
      format: "cjs",
      splitting: false,
      outExtension: { ".js": ".cjs" },
      define: { ...COMMON.define, ...define, "import.meta.url": "$url" },
      banner: { js: '"use strict";const $url = require("node:url").pathToFileURL(__filename).href;' },
      ...options,
    },
  );
}

/** Leaves the imports that match to be resolved as `path` when the code runs. */
const apart = (filter, path) => ({
  name: "apart",
  setup: ({ onResolve }) => onResolve({ filter }, () => ({ path, external: true })),
});

/**
 * A module as esbuild writes it, turned into a function that returns its exports. Its lines keep their numbers.
 * The exports are copies, so no source file may export a variable that it assigns later.
 */
function asScript(module) {
  const members = (names) => names.replace(/([\w$]+) as ([\w$]+)/g, "$2: $1");
  const body = module
    .replace(/^import (\{[^}]*\}) from ("[^"]+");$/gm, (_, names, from) => `const ${bindings(names)} = $load(${from});`)
    .replace(/^import ("[^"]+");$/gm, "$$load($1);")
    .replace(/^export (\{[^}]*\});$/m, (_, names) => `return ${members(names)};`)
    .replace(/\bimport\(/g, "$$import(")
    // One character beyond ASCII, in a comment or a pattern, would double its size in memory.
    .replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `(function ($load, $import, $url) {"use strict";${body}})`;
}

const stamper = await build({ ...COMMON, entryPoints: ["bin/node-stamp.ts"] });
const { nodeStamp } = await import(`data:text/javascript,${encodeURIComponent(stamper.outputFiles[0].text)}`);

function bytecodeOf(script, filename) {
  // Every function is compiled now. The flag must be back before the bytecode is stamped with the flags in force.
  setFlagsFromString("--no-lazy");
  const compiled = new Script(script, { filename });
  setFlagsFromString("--lazy");
  return compiled.createCachedData();
}

/** dist/core.bin, its loader bin/core.ts, and for each entry point a module that takes its exports from there. */
async function bundleCore(entryPoints) {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints,
    outdir: "dist",
    splitting: true,
    metafile: true,
    define: { ...COMMON.define, "import.meta.url": "$url" },
    plugins: [apart(/\/engine\.ts$/, "#engine")],
  });
  const pieces = [];
  const places = {};
  let size = 0;
  for (const { path, text } of outputFiles) {
    const script = asScript(text);
    const bytecode = bytecodeOf(script, `mirlit/core/${basename(path)}`);
    pieces.push(Buffer.from(script, "latin1"), bytecode);
    places[`./${basename(path)}`] = [size, (size += script.length), (size += bytecode.length)];
  }
  await bundleCommonJs("core", { CHUNKS: JSON.stringify(places), BUILT_BY: JSON.stringify(nodeStamp()) });
  writeFileSync("dist/core.bin", Buffer.concat(pieces));
  for (const name of Object.keys(entryPoints)) {
    const lines = metafile.outputs[`dist/${name}.js`].exports.map((each) =>
      each === "default" ? "export default $entry.default;" : `export const ${each} = $entry.${each};`,
    );
    const entry = `load("./${name}.js")`;
    writeFileSync(
      `dist/${name}.js`,
      `import core from "./core.cjs";\nconst $entry = core.${entry};\n${lines.join("\n")}\n`,
    );
    writeFileSync(`dist/${name}.cjs`, `module.exports = require("./core.cjs").${entry};\n`);
  }
}

const entryPoints = {
  tools: "bin/tools.ts",
  index: "api/index.ts",
  target: "api/target.ts",
  "node-test": "api/node-test.ts",
  ...entries(".worker.ts", (file) => basename(file, ".ts")),
};
rmSync("dist", { recursive: true, force: true });
await bundleCore(entryPoints);
// The command is one file, since each further one costs a short run a fiftieth of its time.
const plugins = [apart(/^\.\/tools\.ts$/, "./tools.cjs"), apart(/\/engine\.ts$/, "./core.cjs")];
await bundleCommonJs("mirlit", {}, { plugins, supported: { "dynamic-import": false } });
// Scripts may start the command by this name.
writeFileSync("dist/mirlit.js", '#!/usr/bin/env node\nimport "./mirlit.cjs";\n');
for (const command of ["dist/mirlit.cjs", "dist/mirlit.js"]) chmodSync(command, 0o755);

if (process.argv.includes("--tests")) {
  rmSync("build", { recursive: true, force: true });
  await bundle("build", {
    ...entries(".test.ts", (file) => file.slice(0, -".ts".length).replaceAll(/[\\/]/g, "-")),
    conformance: "conformance/main.ts",
    "fuzz-worker": "bench/fuzz/worker.js",
  });
}
