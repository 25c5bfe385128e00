import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { packagePath } from "../support/package.ts";
import { folderOf, MIRLIT } from "../update-scripts/update.testkit.ts";

const BASE = readFileSync(packagePath("lit-tests/instruction-select/own-target/Inputs/Base.td"), "utf8");

test("at a prompt, llc, rules and equiv take the target from the nearest config", (t) => {
  const folder = folderOf(t, {
    "toy/mirlit.config.json": JSON.stringify({ targets: { toy: { td: "Toy.td", dataLayout: "e-p:16:16" } } }),
    "toy/Toy.td": `${BASE}def : Binary<add, A>;\n`,
    "toy/test/f.mir":
      "name: f\nbody: |\n  bb.0:\n    %0:_(p0) = G_CONSTANT i16 1\n    %1:_(s32) = G_PTRTOINT %0\n    $r0 = COPY %1\n",
  });
  function run(cwd, ...args) {
    const env = { MIRLIT_CACHE: folder.path("cache") };
    const { stdout, stderr } = spawnSync(process.execPath, [MIRLIT, ...args], {
      cwd: folder.path(cwd),
      env,
      encoding: "utf8",
    });
    return stdout + stderr;
  }
  assert.match(run("toy/test", "rules"), /covered: 1\n/);
  assert.match(run("toy/test", "equiv", "f.mir", "f.mir"), /^SAME: f/m);
  assert.match(run(".", "llc", "-run-pass=none", "toy/test/f.mir", "-o", "-"), /target datalayout = "e-p:16:16"/);
  assert.match(run(".", "rules"), /no target is given/);
});
