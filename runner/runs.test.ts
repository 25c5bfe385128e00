// The command line: which tests run, and what is reported.
import assert from "node:assert/strict";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { mirlit } from "../bin/tools.ts";
import { CapturedOutput } from "../support/capture.ts";
import { ENV, folderWith, run } from "./runner.testkit.ts";

const FILES = {
  "a.test": "RUN: echo",
  "b.test": "RUN: not echo",
  "sub/c.mir": "RUN: echo",
  "Inputs/d.test": "RUN: false",
  "e.txt": "RUN: false",
};
const MISMATCH =
  "RUN: echo -e 'one\\ntwo\\nfour' > %t && FileCheck %s < %t\nCHECK: one\nCHECK-NEXT: two\nCHECK-NEXT: three\n";

test("a folder with no config runs, and last time's failure goes first", async () => {
  const folder = folderWith(FILES);
  const first = await run(folder, ["."]);
  assert.deepEqual(first.verdicts, { "a.test": "PASS", "b.test": "FAIL", "sub/c.mir": "PASS" });
  assert.equal(first.status, 1);
  assert.match(first.stdout, /Failed Tests \(1\):\n {2}suite :: b.test\n/);
  assert.match(first.stdout, /Total Discovered Tests: 3\n {2}Passed: 2 \(66.67%\)\n {2}Failed: 1 \(33.33%\)\n$/);
  const second = await run(folder, ["--max-failures=1", "."]);
  assert.deepEqual(second.verdicts, { "b.test": "FAIL" });
  assert.match(second.stdout, /Skipped: 2/);
});

test("filters, shards and xfail lists", async () => {
  const folder = folderWith(FILES);
  const filtered = await run(folder, ["--filter-out", "sub", "."], { LIT_OPTS: "--xfail 'b.test'" });
  assert.deepEqual([filtered.status, filtered.verdicts], [0, { "a.test": "PASS", "b.test": "XFAIL" }]);
  const shard = await run(folder, ["--num-shards=2", "--run-shard=1", "."]);
  assert.deepEqual(Object.keys(shard.verdicts).sort(), ["a.test", "sub/c.mir"]);
  assert.equal((await run(folder, ["--filter=zzz", "."])).status, 2);
  assert.equal((await run(folder, ["--filter=zzz", "--allow-empty-runs", "."])).status, 0);
});

test("bad usage is status 2 and names its cause", async () => {
  const folder = folderWith(FILES);
  for (const [args, message] of [
    [["nowhere"], /'nowhere' contained no tests: it does not exist/],
    [["--fitler=a", "."], /Did you mean '--filter'/],
    [["--filter=(", "."], /invalid regular expression/],
    [["--llc=/no/llc", "."], /there is no program/],
  ] as const) {
    const { status, stderr } = await run(folder, [...args]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a damaged file of times is a warning, once", async () => {
  const folder = folderWith({ "a.test": "RUN: echo", ".lit_test_times.txt": "1.0 a.test\n2.5e" });
  const first = await run(folder, ["--strict", "."]);
  assert.deepEqual([first.status, first.verdicts], [1, { "a.test": "PASS" }]);
  assert.match(first.stderr, /\.lit_test_times\.txt:2: warning/);
  assert.match(readFileSync(`${folder}/.lit_test_times.txt`, "utf8"), /^\S+ a.test\n$/);
});

test("JUnit and JSON reports keep output as text, and failed attempts", async () => {
  const folder = folderWith({
    '<&">.test': "RUN: not echo -e 'a\\x01\\x1b]]>b'",
    "flaky.test": "ALLOW_RETRIES: 1\nRUN: cat %t || not echo cold > %t",
  });
  await run(folder, ["--xunit-xml-output=r.xml", "-o", "r.json", "."]);
  const xml = readFileSync(`${folder}/r.xml`, "utf8");
  assert.doesNotMatch(xml, /[\0-\x08\x0b-\x1f]/);
  assert.match(xml, /name="&lt;&amp;&quot;&gt;.test"/);
  assert.match(xml, /a\]\]\]\]><!\[CDATA\[>b/);
  assert.match(xml, /tests="2" failures="1"[^]*<flakyFailure[^]*cold/);
  const { tests } = JSON.parse(readFileSync(`${folder}/r.json`, "utf8"));
  assert.deepEqual(tests.map(({ code }: { code: string }) => code).sort(), ["FAIL", "FLAKYPASS"]);
});

test("on GitHub, failures and warnings become annotations", async () => {
  const folder = folderWith({ "a,b.test": `${MISMATCH}# XFIAL: *` });
  const { stdout } = await run(folder, ["."], { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: folder });
  assert.match(
    stdout,
    /^::error file=a%2Cb.test,line=4,title=FAIL%3A suite %3A%3A a%2Cb.test::.*%0A- three%0A\+ four/m,
  );
  assert.match(stdout, /^::warning file=a%2Cb.test,line=5::.*XFAIL/m);
});

test("a terminal gets a coloured diff, and a command that runs the test again", async () => {
  const cwd = folderWith({ "a b.test": MISMATCH, "long.test": "RUN: echo earlier\nRUN: not seq 100" });
  const screen = new CapturedOutput();
  const stdout = { isTerminal: true, write: screen.write.bind(screen) };
  const streams = { stdout, stderr: stdout, readStdin: async () => new Uint8Array(), warn: () => {} };
  await mirlit({ args: ["-Dx=1", "."], cwd, env: ENV, ...streams });
  const shown = screen.bytes().toString();
  assert.match(shown, /at a b.test:4\n[^]* {2}two\n {4}\x1b\[31m- three\x1b\[39m\n {4}\x1b\[32m\+ four/);
  assert.match(shown, /rerun: mirlit -v --param=x=1 'a b.test'\n/);
  assert.match(shown, /at long.test:2\n +# RUN: at line 2\n[^]*# \| 1\n[^]*more lines\][^]*# \| 100\n/);
});

test("a native config is checked, and its errors name the key", async () => {
  const folder = folderWith({ "a.test": "RUN: true" });
  for (const [config, message] of [
    ['{"sufixes": []}', /unknown key 'sufixes'. Did you mean 'suffixes'/],
    ['{"targets": {"toy": {"includeDirs": [1]}}}', /'targets.toy.includeDirs\[0\]' must be a string, not 1/],
    ['{"llc": "absent"}', /'llc': there is no program 'absent'/],
    ['{\n"name": "a",\n}', /mirlit.config.json:3:1: error/],
  ] as const) {
    writeFileSync(`${folder}/mirlit.config.json`, config);
    const { status, stderr } = await run(folder, ["."]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("an error in a config that is a module names its line", async () => {
  for (const [name, text, message] of [
    ["mirlit.config.mjs", "export default {\n  name: ,\n};", /mirlit.config.mjs:2:9: error: SyntaxError/],
    ["mirlit.config.js", "module.exports = {\n  name: ,\n};", /mirlit.config.js:2:9: error: SyntaxError/],
    ["mirlit.config.mjs", "export default () =>\n  absent;", /mirlit.config.mjs:2:3: error: ReferenceError/],
    ["mirlit.config.js", "\nmodule.exports = absent;", /mirlit.config.js:2:18: error: ReferenceError/],
  ] as const) {
    const { status, stderr } = await run(folderWith({ "a.test": "RUN: true", [name]: text }, "a (suite)"), ["."]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a config may be a function of the parameters, and may limit its tests to one at a time", async () => {
  const exclusive = "RUN: sh -c 'mkdir busy && sleep 0.1 && rmdir busy' && test %word = hi";
  const folder = folderWith({
    "mirlit.config.mjs":
      "export default ({ params }) => ({ substitutions: { '%word': params.word }, maxParallel: 1 });",
    "a.test": exclusive,
    "b.test": exclusive,
  });
  assert.deepEqual((await run(folder, ["-j2", "-Dword=hi", "."])).verdicts, { "a.test": "PASS", "b.test": "PASS" });
});

test("LIT_OPTS is split at spaces alone", async () => {
  const LIT_OPTS = "--filter=a.test|b.test --xfail=a.test;b.test --filter-out 'x y'";
  const { verdicts, stderr } = await run(folderWith(FILES), ["."], { LIT_OPTS });
  assert.deepEqual([verdicts, stderr], [{ "a.test": "XPASS", "b.test": "XFAIL" }, ""]);
});

test("the chosen llc may be a script that calls llc", async () => {
  const folder = folderWith({
    "a.test": "RUN: llc x | FileCheck %s\nRUN: sh -c 'llc x' | FileCheck %s\nCHECK: real -O0 x",
    wrapper: '#!/bin/sh\n[ "$1" = x ] && exec llc -O0 "$@"',
    "bin/llc": '#!/bin/sh\necho real "$@"',
  });
  for (const name of ["wrapper", "bin/llc"]) chmodSync(`${folder}/${name}`, 0o755);
  assert.deepEqual((await run(folder, ["--llc=./wrapper", "--path=bin", "."])).verdicts, { "a.test": "PASS" });
});

test("a built-in tool does not run in a folder that is not there", async () => {
  const folder = folderWith({ "a.test": "RUN: cd absent && FileCheck %s < %s\nCHECK: RUN" });
  assert.match((await run(folder, ["-v", "."])).stdout, /^FAIL[^]*there is no folder '.*absent'/m);
});

test("a mistyped command is named", async () => {
  assert.match((await run(folderWith({}), ["filecheck"])).stderr, /does not exist.*'mirlit FileCheck'/);
});

test("a folder with no test names the suffixes that count", async () => {
  assert.match((await run(folderWith({ "a.ll": "" }), ["."])).stderr, /no tests: .*'suffixes' are .mir, .test/);
});
