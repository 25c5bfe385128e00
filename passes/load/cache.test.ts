import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { TOOLS } from "../../bin/tools.ts";
import { COMMAND, folderWith, startNode } from "../../runner/runner.testkit.ts";
import { capture } from "../../support/capture.ts";
import { TOY_TARGET } from "../rules/import/import.testkit.ts";

const FILES = { "Toy.td": TOY_TARGET, "f.mir": "name: f\nbody: |\n  bb.0:\n" };
const ARGS = ["-mtriple=toy", "-target-td=Toy.td", "-data-layout=e", "-run-pass=none", "f.mir"];

const cachesUnder = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => /Toy-.*\.mirlit-cache$/.test(path));

test("a relative XDG_CACHE_HOME is ignored", async () => {
  const [cwd, home] = [folderWith(FILES), folderWith({})];
  const { status } = await startNode(cwd, [COMMAND, "llc", ...ARGS], { HOME: home, XDG_CACHE_HOME: "xdg" }).done;
  assert.equal(status, 0);
  assert.deepEqual([cachesUnder(cwd).length, cachesUnder(home).length], [0, 1]);
});

test("a relative MIRLIT_CACHE starts at the tool's folder, also in another's process", async () => {
  const cwd = folderWith(FILES);
  const { status } = await capture(TOOLS.llc, { args: ARGS, cwd, env: { MIRLIT_CACHE: "relative-cache" } });
  assert.equal(status, 0);
  assert.equal(cachesUnder(`${cwd}/relative-cache`).length, 1);
  assert.ok(!existsSync("relative-cache"));
});
