// What goes wrong before the first test runs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { COMMAND, ENV, folderWith, verdictsIn } from "../runner.testkit.ts";

const NO_NODE = 'process.execPath = "/no/node";';

/** In a process group of its own. `preload` runs first, in the command alone. */
function runCommand(files, preload = "") {
  const cwd = folderWith({ "a.test": "RUN: echo", "preload.cjs": preload, ...files });
  const options = { cwd, env: ENV, encoding: "utf8", timeout: 20_000, detached: true } as const;
  return { cwd, ...spawnSync(process.execPath, ["-r", "./preload.cjs", COMMAND, "-j1", "."], options) };
}

test("a config that never settles is an error", () => {
  const { status, stderr } = runCommand({ "mirlit.config.mjs": "await new Promise(() => {});" });
  assert.equal(status, 13);
  assert.match(stderr, /a promise never settled/);
});

test("a config that exits with 0 is an error", () => {
  const { status, stderr } = runCommand({ "mirlit.config.mjs": "process.exit(0);" });
  assert.equal(status, 13);
  assert.match(stderr, /called process.exit/);
});

test("a config that leaves a timer does not keep the run from ending", () => {
  const { status, stdout } = runCommand({ "mirlit.config.mjs": "setInterval(() => {}, 1000); export default {};" });
  assert.deepEqual([status, verdictsIn(stdout)], [0, { "a.test": "PASS" }]);
});

test("what a preloaded module sends on a worker's channel is ignored", () => {
  const { status, stdout } = runCommand({
    "mirlit.config.mjs": 'process.env.NODE_OPTIONS = "-r ./chat.cjs"; export default {};',
    "chat.cjs": 'for (const message of [{ kind: "results" }, null, "text"]) process.send(message);',
  });
  assert.deepEqual([status, verdictsIn(stdout)], [0, { "a.test": "PASS" }]);
});

test("workers see the variables that a config sets", () => {
  const { cwd, status } = runCommand({
    "mirlit.config.mjs": 'process.env.NODE_OPTIONS = "-r ./mark.cjs"; export default {};',
    "mark.cjs": 'require("node:fs").writeFileSync("marked", "");',
  });
  assert.deepEqual([status, existsSync(`${cwd}/marked`)], [0, true]);
});

test("a worker that cannot be started fails its test", () => {
  const { status, stdout } = runCommand({}, NO_NODE);
  assert.deepEqual([status, verdictsIn(stdout)], [1, { "a.test": "FAIL" }]);
});

test("a worker for which there are no descriptors fails its test, and says why", () => {
  const cwd = folderWith({
    "a.test": "RUN: echo",
    "few.cjs": `const fs = require("node:fs");
      const taken = [];
      try {
        for (;;) taken.push(fs.openSync("."));
      } catch {}
      for (const descriptor of taken.slice(-4)) fs.closeSync(descriptor);`,
  });
  const args = ["-c", 'ulimit -n 64; exec "$@"', "sh", process.execPath, "-r", "./few.cjs", COMMAND, "-v", "."];
  const { stdout } = spawnSync("sh", args, { cwd, env: ENV, encoding: "utf8" });
  assert.match(stdout, /The worker died .*EMFILE/);
});
