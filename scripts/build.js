// Bundles the package into dist/. With --tests it also bundles the unit tests and the fuzzer into build/.
// Both folders are flat and one level deep, which support/package.ts relies on.
import { hash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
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

/** An `import` of one of Node's modules runs all its lazy getters: for node:fs alone, a third of Node's start-up. */
function withLazyBuiltins(code) {
  return code.replace(
    /^import (\{[^}]*\}) from ("node:[\w/]+");$/gm,
    (_, names, module) => `const ${names.replaceAll(" as ", ": ")} = process.getBuiltinModule(${module});`,
  );
}

const COMMON = {
  write: false,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  define: { PACKAGE_VERSION: JSON.stringify(version), IMPORTER_HASH: JSON.stringify(importerHash) },
  logLevel: "warning",
};

async function bundle(outdir, entryPoints, options = {}) {
  const { outputFiles } = await build({ ...COMMON, entryPoints, outdir, splitting: true, ...options });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, withLazyBuiltins(text));
}

/** One script with all the entry points, which bin/core.ts runs. A module in it is set up when it is first needed. */
async function bundleCore(entryPoints) {
  const members = Object.entries(entryPoints).map(
    ([name, file]) => `"${name}": () => require(${JSON.stringify(`./${file}`)})`,
  );
  const { outputFiles } = await build({
    ...COMMON,
    stdin: { contents: `module.exports = { ${members.join()} };`, resolveDir: "." },
    format: "cjs",
    define: { ...COMMON.define, "import.meta.url": "coreUrl" },
  });
  // A script cannot import. One character beyond ASCII, in a comment or a pattern, would double its size in memory.
  const body = outputFiles[0].text
    .replace(/\bimport\(/g, "importModule(")
    .replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const code = `(function (module, require, coreUrl, importModule) {"use strict";${body}})`;
  writeFileSync("dist/core.cjs", code);
  // Every function is compiled now. The flag must be back before the bytecode is stamped with the flags in force.
  setFlagsFromString("--no-lazy");
  const script = new Script(code, { filename: "mirlit/dist/core.cjs" });
  setFlagsFromString("--lazy");
  writeFileSync("dist/core.bytecode", script.createCachedData());
}

/** For each entry point, a module that takes its exports from the core. */
async function writeFronts(entryPoints) {
  const { metafile } = await build({ ...COMMON, entryPoints, outdir: "dist", splitting: true, metafile: true });
  for (const name of Object.keys(entryPoints)) {
    const { exports } = metafile.outputs[`dist/${name}.js`];
    const lines = exports.map((each) =>
      each === "default" ? "export default $entry.default;" : `export const ${each} = $entry.${each};`,
    );
    writeFileSync(
      `dist/${name}.js`,
      `import { entries } from "./core.js";\nconst $entry = entries["${name}"]();\n${lines.join("\n")}\n`,
    );
  }
}

const entryPoints = {
  tools: "config/tools.ts",
  index: "api/index.ts",
  target: "api/target.ts",
  "node-test": "runner/node-test.ts",
  ...entries(".worker.ts", (file) => basename(file, ".ts")),
};
rmSync("dist", { recursive: true, force: true });
await bundle("dist", { core: "bin/core.ts" });
await Promise.all([bundleCore(entryPoints), writeFronts(entryPoints)]);
// The command is one file, since each further one costs a short run a fiftieth of its time.
const toolsApart = {
  name: "tools-apart",
  setup: ({ onResolve }) => onResolve({ filter: /config\/tools\.ts$/ }, () => ({ path: "./tools.js", external: true })),
};
await bundle("dist", { mirlit: "bin/mirlit.ts" }, { splitting: false, plugins: [toolsApart] });
chmodSync("dist/mirlit.js", 0o755);

if (process.argv.includes("--tests")) {
  rmSync("build", { recursive: true, force: true });
  await bundle("build", {
    ...entries(".test.ts", (file) => file.slice(0, -".ts".length).replaceAll(/[\\/]/g, "-")),
    "fuzz-worker": "bench/fuzz/worker.js",
  });
}
