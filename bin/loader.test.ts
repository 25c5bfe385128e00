import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { packagePath, VERSION } from "../support/package.ts";

/** Prints whether V8 was offered stored code, and took it. */
const SPY = `
  const { prototype } = require("node:vm").Script;
  const run = prototype.runInThisContext;
  prototype.runInThisContext = function () {
    console.log({ undefined: "compiled", true: "rejected", false: "cached" }[this.cachedDataRejected]);
    return run.call(this);
  };`;

/** A copy of dist/ with a cache of its own. */
function installed(t) {
  const root = fs.mkdtempSync(join(tmpdir(), "mirlit-loader-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  fs.cpSync(packagePath("dist"), join(root, "dist"), { recursive: true });
  const cache = join(root, "cache");
  const run = (prelude = "", MIRLIT_CACHE = cache) => {
    fs.writeFileSync(join(root, "spy.cjs"), SPY + prelude);
    const args = ["-r", "./spy.cjs", "dist/mirlit.cjs", "--version"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, env: { MIRLIT_CACHE } });
    assert.deepEqual([status, String(stderr)], [0, ""]);
    return String(stdout).trim().split("\n");
  };
  return { root, cache, run };
}

const COMPILED = ["compiled", `mirlit ${VERSION}`];
const CACHED = ["cached", `mirlit ${VERSION}`];

test("stored code is used by the Node that made it, and by no other version or build", (t) => {
  const { run } = installed(t);
  assert.deepEqual([run(), run()], [COMPILED, CACHED]);
  assert.deepEqual(run('Object.defineProperty(process, "version", { value: "v20.0.0" })'), COMPILED);
  assert.deepEqual(run('Object.defineProperty(process, "execPath", { value: "/bin/sh" })'), COMPILED);
});

test("code compiled from other source of the same length is not used", (t) => {
  const { run, root } = installed(t);
  run();
  const bundle = join(root, "dist/bundle.cjs");
  fs.writeFileSync(bundle, fs.readFileSync(bundle, "utf8").replaceAll("`mirlit ${", "`MIRLIT ${"));
  assert.deepEqual(run(), ["compiled", `MIRLIT ${VERSION}`]);
});

test("damaged code is not used, and is replaced", (t) => {
  const { run, cache } = installed(t);
  run();
  const path = join(cache, fs.readdirSync(cache)[0]);
  const good = fs.readFileSync(path);
  for (const bytes of [good.subarray(0, 2), good.subarray(0, 9000), Buffer.from(good).fill(7, 9000, 9100)]) {
    fs.writeFileSync(path, bytes);
    assert.deepEqual([run(), run()], [COMPILED, CACHED]);
  }
});

test("a command with V8 flags of its own uses its stored code too", (t) => {
  const { run } = installed(t);
  const firstLine = () => run('process.argv.splice(2, 1, "llc", "--version")')[0];
  assert.deepEqual([firstLine(), firstLine()], ["compiled", "cached"]);
});

test("a cache that cannot be written is done without", (t) => {
  const { run } = installed(t);
  assert.deepEqual(run("", "/dev/null/cache"), COMPILED);
});

test("the command and the package's exports share one instance of each module", () => {
  const program = `
    import { createRequire } from "node:module";
    import { s32 } from "mirlit/target";
    const { load } = createRequire(process.cwd() + "/")("./dist/loader.cjs");
    console.log(s32 !== undefined && s32 === load("target").s32);`;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", program], { cwd: packagePath("") });
  assert.equal(String(stdout), "true\n");
});
