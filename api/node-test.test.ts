import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderWith, startNode } from "../runner/runner.testkit.ts";
import { packagePath } from "../support/package.ts";

const FILES = {
  "lit/bad.test": "RUN: touch ran\nRUN: echo pear | FileCheck %s\nCHECK: apple",
  "lit/good.test": "RUN: echo\n# XFIAL: *",
  "lit/known.test": "XFAIL: *\nRUN: false",
  "lit/other.test": "REQUIRES: gpu\nRUN: false",
};

async function nodeTest(call: string, ...args: string[]) {
  const plugin = JSON.stringify(pathToFileURL(packagePath("dist/node-test.js")));
  const folder = folderWith({ ...FILES, "lit.test.mjs": `import { litSuite } from ${plugin};\n${call};` });
  return { folder, ...(await startNode(folder, ["--test", "--test-reporter=tap", ...args, "lit.test.mjs"]).done) };
}

test("each lit test is a subtest under node --test", async () => {
  const { status, stdout } = await nodeTest("litSuite(new URL('lit', import.meta.url))");
  assert.equal(status, 1);
  assert.match(stdout, /not ok 1 - lit :: bad.test\n[^]*- apple\n\s*\+ pear[^]*bad.test:3:1/);
  assert.match(stdout, / ok 2 - lit :: good.test\n[^]*did you mean 'XFAIL:'/);
  assert.equal(stdout.match(/# llc: built in$/gm).length, 1);
  assert.match(stdout, / ok 3 - lit :: known.test # TODO expected failure/);
  assert.match(stdout, / ok 4 - lit :: other.test # SKIP .*gpu/);
});

test("a name pattern picks tests, and a run with no failure exits with 0", async () => {
  const { status, stdout, folder } = await nodeTest("litSuite('lit')", "--test-name-pattern=good");
  assert.equal(status, 0);
  assert.match(stdout, /^# pass 1$/m);
  assert.ok(!existsSync(`${folder}/lit/ran`));
});

test("a path with no test fails, as does a warning under `strict`", async () => {
  const { status, stdout } = await nodeTest("litSuite('absent'); litSuite('lit/good.test', { strict: true })");
  assert.equal(status, 1);
  assert.match(stdout, /'absent' contained no tests[^]*not ok 1 - lit :: good.test/);
});

test("the tests may be asked for all at once", async () => {
  const call =
    "(await import('node:test')).describe('all', { concurrency: true }, () => litSuite('lit', { filterOut: 'bad' }))";
  const { status, stdout } = await nodeTest(call);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /^# pass 1$/m);
});

test("the plugin runs under node --test --watch", async () => {
  const plugin = JSON.stringify(pathToFileURL(packagePath("dist/node-test.js")));
  const folder = folderWith({
    ...FILES,
    "lit.test.mjs": `import { litSuite } from ${plugin};\nlitSuite("lit/good.test");`,
  });
  const { child, done } = startNode(folder, ["--test", "--watch", "--test-reporter=tap", "lit.test.mjs"]);
  child.stdout.on("data", (chunk) => /ok \d/.test(chunk.toString()) && child.kill("SIGINT"));
  assert.match((await done).stdout, /^ *ok 1 - lit :: good.test/m);
});

test("a path with no test fails beside one that has some", async () => {
  const { status, stdout } = await nodeTest("litSuite(['lit/good.test', 'absent'])");
  assert.equal(status, 1);
  assert.match(stdout, /'absent' contained no tests[^]* ok 2 - lit :: good.test/);
});
