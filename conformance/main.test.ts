import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packagePath } from "../support/package.ts";
import { scratchFolder } from "./inputs.ts";
import { compared, Report } from "./report.ts";
import { run } from "./run.ts";

const conformance = (...args) =>
  run([process.execPath, packagePath("build/conformance.js"), ...args], { env: { LLVM_BIN: "", LLVM_SRC: "" } });

test("corpus fails only when a recorded test stops passing, or none is recorded", () => {
  const folder = scratchFolder();
  const record = join(folder, "passing.list");
  const write = (name, command) => writeFileSync(join(folder, name), `# RUN: ${command}\n`);
  const corpus = (...flags) => conformance("corpus", folder, "--record", record, ...flags);

  write("good.mir", "echo");
  write("never.mir", "not echo");
  assert.equal(corpus().status, 1);
  assert.equal(corpus("--update").status, 0);
  assert.equal(readFileSync(record, "utf8"), "./ :: good.mir\n");
  assert.equal(corpus().status, 0);

  write("good.mir", "not echo");
  const { status, stdout } = corpus();
  assert.equal(status, 1);
  assert.match(stdout, /^FAIL: good\.mir$/m);
  rmSync(join(folder, "good.mir"));
  assert.match(corpus().stdout, /^FAIL: good\.mir\n +the file has gone$/m);
});

test("only a recorded difference is forgiven, and an empty comparison fails", (t) => {
  t.mock.method(console, "log", () => {});
  const path = join(scratchFolder(), "differences.txt");
  writeFileSync(path, "group :: known\n");
  const passes = (...results) => {
    const report = new Report(0, { path, lists: "differences" });
    report.add("group", results);
    return report.finish();
  };
  assert.equal(passes(compared("same", "a", "a"), compared("known", "a", "b")), true);
  assert.equal(passes(compared("same", "a", "a"), compared("new", "a", "b")), false);
  assert.equal(passes(), false);
});

test("a missing input is one line that names it", () => {
  for (const [args, message] of [
    ["passes random", "set LLVM_BIN to the folder that holds LLVM's llc"],
    ["corpus nowhere", "cannot find the folder of tests: nowhere"],
    ["nothing", "there is no check 'nothing'"],
  ]) {
    const { status, stderr } = conformance(...args.split(" "));
    assert.deepEqual([status, stderr], [2, `conformance: error: ${message}\n`]);
  }
});

test("a short run of the fuzzer finds no fault", () => {
  const { status, stdout, stderr } = conformance("fuzz", "--count=2000");
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^mir: 300 of 300 agree\. [1-9]\d* are accepted\.$/m);
});
