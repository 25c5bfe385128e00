// What the checks of target descriptions share: mirlit's loader, LLVM's generators, and a tally of differences.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const { LLVM_BIN, LLVM_SRC } = process.env;
if (!LLVM_BIN || !LLVM_SRC) {
  console.error("Set LLVM_BIN to the folder of llvm-tblgen, and LLVM_SRC to the llvm/ folder of its sources.");
  process.exit(2);
}

export const TRIPLES = {
  AArch64: "aarch64",
  ARM: "armv8a",
  X86: "x86_64",
  Mips: "mips",
  RISCV: "riscv64",
  AMDGPU: "amdgcn",
};

// The loader is no part of the package's API, so it is bundled here.
const [{ text }] = buildSync({
  stdin: {
    contents: ["passes/load/load", "passes/rules/cxx/evaluator", "config/targets/index"]
      .map((path) => `export * from "./${path}.ts";`)
      .join(""),
    resolveDir: root,
  },
  bundle: true,
  write: false,
  format: "esm",
  platform: "node",
  packages: "external",
  define: { PACKAGE_VERSION: '"bench"' },
}).outputFiles;
mkdirSync(join(root, "build"), { recursive: true });
writeFileSync(join(root, "build/target-loader.js"), `const IMPORTER_HASH = "${hash("sha256", text)}";\n${text}`);
const { loadTarget, BUILT_IN_TARGETS, CxxEvaluator } = await import(join(root, "build/target-loader.js"));

export { CxxEvaluator };
export const plugins = BUILT_IN_TARGETS;
export const load = (triple, source) => loadTarget({ plugins, triple, source, env: process.env });

/** What llvm-tblgen writes, with LLVM's include folder. With TBLGEN_OUTPUTS set, it is kept there under `keepAs`. */
export function tblgen(td, flags, keepAs) {
  const kept = keepAs && process.env.TBLGEN_OUTPUTS && join(process.env.TBLGEN_OUTPUTS, keepAs);
  if (kept && existsSync(kept)) return readFileSync(kept, "utf8");
  const args = [...flags, "-I", dirname(td), "-I", join(LLVM_SRC, "include"), td];
  // Warnings and debug listings go to stderr, and are wanted too.
  const output = execFileSync("sh", ["-c", '"$0" "$@" 2>&1', join(LLVM_BIN, "llvm-tblgen"), ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (kept) writeFileSync(kept, output);
  return output;
}

/** Prints how many of the `[what, ours, theirs]` agree, and the first few that do not. */
export function tally(title, rows) {
  const all = Array.from(rows, ([what, ours, theirs]) => [what, JSON.stringify(ours), JSON.stringify(theirs)]);
  const wrong = all.filter(([, ours, theirs]) => ours !== theirs);
  console.log(`${title}: ${all.length - wrong.length} of ${all.length} agree`);
  for (const [what, ours, theirs] of wrong.slice(0, Number(process.env.SHOW ?? 3))) {
    console.log(`  ${what}\n    mirlit: ${ours?.slice(0, 300)}\n    LLVM:   ${theirs?.slice(0, 300)}`);
  }
  if (wrong.length > 0 || all.length === 0) process.exitCode = 1;
}
