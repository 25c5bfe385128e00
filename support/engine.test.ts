import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { packagePath } from "./package.ts";

const load = (name) => `require(${JSON.stringify(packagePath(`dist/${name}.cjs`))})`;

/** For each chunk that `before` and `during` load: whether V8 refused its bytecode, or undefined if it was given none. */
function refusals(before: string, during: string) {
  const program = `
    const vm = require("node:vm");
    const { runInThisContext } = vm.Script.prototype;
    const rejected = [];
    vm.Script.prototype.runInThisContext = function () {
      rejected.push(String(this.cachedDataRejected));
      return runInThisContext.call(this);
    };
    ${before};
    rejected.length = 0;
    ${during};
    console.log([...new Set(rejected)].join());`;
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", program], { encoding: "utf8" });
  return stdout + stderr;
}

// A wrong default in a tuning breaks nothing, but has every chunk compiled afresh.
test("chunks that a worker loads after it has tuned V8 still use their stored bytecode", () => {
  assert.equal(refusals(load("test.worker"), load("target")), "false\n");
});

test("bytecode is never offered to another version or build of Node", () => {
  for (const [name, value] of [
    ["version", "v20.0.0"],
    ["execPath", "/bin/sh"],
  ]) {
    assert.equal(
      refusals(`Object.defineProperty(process, "${name}", { value: "${value}" })`, load("target")),
      "undefined\n",
    );
  }
});
