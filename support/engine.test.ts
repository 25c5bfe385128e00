import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { packagePath } from "./package.ts";

const load = (name) => `require(${JSON.stringify(packagePath(`dist/${name}.cjs`))})`;

// A wrong default in a tuning breaks nothing, but has every chunk compiled afresh.
test("chunks that a worker loads after it has tuned V8 still use their stored bytecode", () => {
  const program = `
    const vm = require("node:vm");
    const { runInThisContext } = vm.Script.prototype;
    const rejected = [];
    vm.Script.prototype.runInThisContext = function () {
      rejected.push(this.cachedDataRejected);
      return runInThisContext.call(this);
    };
    ${load("test.worker")};
    rejected.length = 0;
    ${load("target")};
    console.log([...new Set(rejected)].join());`;
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", program], { encoding: "utf8" });
  assert.equal(stdout, "false\n", stderr);
});
