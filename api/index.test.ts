import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderWith } from "../runner/runner.testkit.ts";
import { fileCheck, runPass, runSuite } from "./index.ts";

test("runSuite gives each test's verdict, output and warnings", async () => {
  const cwd = folderWith({ "a.test": "RUN: echo\n# RUN false", "b.test": "RUN: not echo oops" });
  const seen: string[] = [];
  const { ok, tests } = await runSuite(".", { cwd, workers: 1, onResult: ({ name }) => seen.push(name) });
  assert.equal(ok, false);
  assert.deepEqual(seen, ["suite :: a.test", "suite :: b.test"]);
  assert.deepEqual(
    tests.map(({ verdict }) => verdict),
    ["PASS", "FAIL"],
  );
  assert.equal(tests[0].warnings[0].line, 2);
  assert.match(tests[1].output, /# \| oops/);

  const stopped = await runSuite(".", { cwd, signal: AbortSignal.abort() });
  assert.deepEqual([stopped.ok, stopped.tests[0].verdict], [false, "SKIPPED"]);
  await assert.rejects(runSuite("absent", { cwd }), /does not exist/);
  const onResult = () => assert.fail("from the caller");
  await assert.rejects(runSuite(pathToFileURL(cwd), { workers: 1, onResult }), /from the caller/);
});

test("fileCheck takes its checks as text", async () => {
  assert.deepEqual(await fileCheck("CHECK: [[X:.]] [[X]]", "a a"), { ok: true, output: "", warnings: [] });
  const { ok, output, warnings } = await fileCheck("A: b\nA-NETX: c", "a", { prefixes: ["A"] });
  assert.equal(ok, false);
  assert.match(output, /^<checks>:1:4: error: A: expected string not found/);
  assert.equal(warnings[0].line, 2);
});

test("runPass gives MIR, or rejects with llc's message", async () => {
  const mir = `---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $w0
    %1:_(s8) = G_TRUNC %0
    %2:_(s8) = G_ADD %1, %1
    %3:_(s32) = G_ANYEXT %2
    $w0 = COPY %3
...
`;
  assert.match(await runPass("legalizer", mir, { triple: "aarch64" }), /_\(s32\) = G_ADD %0, %0/);
  await assert.rejects(runPass("legalizer", mir.replace("G_ADD", "G_AD"), { triple: "aarch64" }), /<stdin>:7:.*G_AD/);
});
