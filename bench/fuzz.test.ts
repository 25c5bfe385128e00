import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { packagePath } from "../support/package.ts";

test("a short run of the fuzzer finds no fault", () => {
  const args = [packagePath("bench/fuzz.js"), "--seed=1", "--count=2000"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^2000 inputs, 0 faults$/m);
});
