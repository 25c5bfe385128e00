import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { packagePath } from "../../support/package.ts";
import { folderOf, mirFunction, NO_TERMINAL, onTerminal } from "../../update-scripts/update.testkit.ts";

test("watch reruns the tests that a saved file affects", { skip: NO_TERMINAL }, async (t) => {
  const folder = folderOf(t, {
    "mirlit.config.js": "module.exports = {",
    "bin/llc": "#!/bin/sh\nexit 0\n",
    "t/own.test": "RUN: llc\n",
    "t/data.test": "RUN: count 1 < %S/Inputs/data\n",
    "t/Inputs/data": "one\n",
    "t/notes/deep/README": "",
    "t/target.mir": `# RUN: mirlit llc -target-td=%S/../td/top.td -I ${packagePath("config/targets/aarch64/td")} -mtriple=aarch64 -run-pass=none %s -o %t\n${mirFunction("f")}`,
    "td/top.td": 'include "AArch64.td"\ninclude "extra.td"\n',
    "td/extra.td": "",
  });
  const terminal = onTerminal(t, folder.cwd, ["--watch", "--no-progress-bar", "t"]);
  async function nextRun() {
    const shown = stripVTControlCharacters(await terminal.readTo("Watching for changes"));
    return [...shown.matchAll(/^(\w+): .* :: t\/(\S+) \(/gm)].map(([, verdict, name]) => `${verdict} ${name}`).sort();
  }
  const afterSaving = (name, text) => (folder.write(name, text), nextRun());

  assert.deepEqual(await nextRun(), []);
  assert.deepEqual(await afterSaving("mirlit.config.js", 'module.exports = { llc: "bin/llc" };'), [
    "PASS data.test",
    "PASS own.test",
    "PASS target.mir",
  ]);
  assert.deepEqual(await afterSaving("t/own.test", "RUN: not llc\n"), ["FAIL own.test"]);
  assert.deepEqual(await afterSaving("bin/llc", "#!/bin/sh\nexit 1\n"), ["PASS own.test"]);
  assert.deepEqual(await afterSaving("t/Inputs/data", "one\ntwo\n"), ["FAIL data.test"]);
  assert.deepEqual(await afterSaving("td/extra.td", "def broken"), ["FAIL target.mir"]);
  assert.deepEqual(await afterSaving("td/extra.td", "def mended;"), ["PASS target.mir"]);
  assert.deepEqual(await afterSaving("t/sub/new.test", "RUN: true\n"), ["PASS sub/new.test"]);
  assert.deepEqual(await afterSaving("t/notes/deep/new.test", "RUN: cat %S/Inputs/late > %S/out\n"), [
    "FAIL notes/deep/new.test",
  ]);
  assert.deepEqual(await afterSaving("t/notes/deep/Inputs/late", ""), ["PASS notes/deep/new.test"]);

  folder.write("bin.new/llc", "#!/bin/sh\nexit 0\n");
  rmSync(folder.path("bin"), { recursive: true });
  renameSync(folder.path("bin.new"), folder.path("bin"));
  assert.deepEqual(await nextRun(), ["FAIL own.test"]);
  assert.deepEqual(await afterSaving("bin/llc", "#!/bin/sh\nexit 1\n"), ["PASS own.test"]);

  assert.deepEqual(await afterSaving("mirlit.config.js", "module.exports = {"), []);
  assert.deepEqual(await afterSaving("mirlit.config.js", 'module.exports = { suffixes: [".mir"] };'), [
    "PASS target.mir",
  ]);
  terminal.type("\x03");
  assert.equal(await terminal.status(), 130);
});
