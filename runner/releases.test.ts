// What lit 22 and 23 added, and what they ended.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { folderWith, run } from "./runner.testkit.ts";

const python = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout?.trim();
const CONFIG = 'import lit.formats\nconfig.suffixes = [".test"]\nconfig.test_format = lit.formats.ShTest()\n';
const script = (...lines) => lines.map((line) => `RUN: ${line}\n`).join("");

test("env -i, ulimit, umask, and rm of a link to a folder", async () => {
  const files = {
    "env.test": script("env -i A=1 env > %t", "echo A=1 | diff - %t"),
    "ulimit.test": script("ulimit -n 50", "sh -c 'test $(ulimit -n) = 50'"),
    "size.test": `${script("ulimit -f 5", "not split-file %s %t")}#--- part\nmore than five bytes\n`,
    "umask.test": script("umask 077", "rm -f %t && touch %t", "ls -l %t | grep '^-rw------'"),
    "rm.test": script("mkdir -p %t.d && ln -sfn %t.d %t.l", "rm %t.l", "test -d %t.d"),
    "name.test": script(`sh -c 'test "$LIT_CURRENT_TESTCASE" = "suite :: name.test"'`),
    "stem.test": script("test %{s:stem} = stem"),
  };
  const { verdicts, stdout } = await run(folderWith(files), ["-v", "."]);
  assert.deepEqual(Object.values(verdicts), Array(7).fill("PASS"), stdout);
  assert.deepEqual((await run(folderWith({ "a.test": script("ulimit -q 1") }), ["."])).verdicts, { "a.test": "FAIL" });
});

test("%T ends with LLVM 22, unless a config has its own", async () => {
  const folder = folderWith({ "a.test": script("test -d %T") });
  const verdictOn = async (...args) => (await run(folder, [...args, "."])).verdicts["a.test"];
  assert.equal(await verdictOn(), "PASS");
  assert.equal(await verdictOn("-llvm-version=22"), "UNRESOLVED");
  assert.equal(await verdictOn("-llvm-version=23"), "FAIL");
  const own = folderWith({
    "a.test": script("test -d %T"),
    "mirlit.config.json": '{"llvmVersion": 22, "substitutions": {"%T": "/"}}',
  });
  assert.deepEqual((await run(own, ["."])).verdicts, { "a.test": "PASS" });
});

test("a Python config takes its release from its tree, and may set its own timeout", { skip: !python }, async () => {
  const folder = folderWith({
    "utils/lit/lit/__init__.py": "__versioninfo__ = (22, 1, 0)\n",
    "test/lit.cfg.py": `${CONFIG}import lit\nassert lit.__versioninfo__[0] == 22\nlit_config.dbg("x")\nconfig.maxIndividualTestTime = 1`,
    "test/t.test": script("test -d %T"),
    "test/slow.test": script("sleep 30"),
  });
  const { verdicts } = await run(folder, ["test"], { MIRLIT_PYTHON: python });
  assert.deepEqual(verdicts, { "slow.test": "TIMEOUT", "t.test": "UNRESOLVED" });
});

test("FileCheck follows the suite's release", async () => {
  const checks = "L-LABEL: a\nL: [[#N:]]\nL-LABEL: b\nL: [[#N:]]\nL-LABEL: c\nL: [[#N]]\n";
  const folder = folderWith({
    "scope.test": script("printf 'a 1 b 2 c 2' | FileCheck %s --check-prefix=L --enable-var-scope") + checks,
    "list.test": `${script("echo x y | FileCheck %s --check-prefix=A,B")}A: x\nB: y\n`,
  });
  assert.deepEqual((await run(folder, ["-llvm-version=21", "."])).verdicts, {
    "list.test": "FAIL",
    "scope.test": "PASS",
  });
  assert.deepEqual((await run(folder, ["-llvm-version=23", "."])).verdicts, {
    "list.test": "PASS",
    "scope.test": "FAIL",
  });
});

const MIXED = {
  "bad.test": script("echo loud && false"),
  "good.test": script("true"),
  "x.test": `${script("false")}XFAIL: *\n`,
};

test("a run names a release that mirlit does not know", async () => {
  const folder = folderWith({ "a.test": script("true") });
  assert.match((await run(folder, ["-llvm-version=24", "."])).stdout, /^-- this is LLVM 24, but/m);
  assert.doesNotMatch((await run(folder, ["-llvm-version=23", "."])).stdout, /this is LLVM/);
});

test("levels of output", async () => {
  const folder = folderWith(MIXED);
  async function shown(...args) {
    const { stdout } = await run(folder, [...args, "."]);
    return [/^FAIL:/m, /^PASS:/m, /loud/, /Testing Time/].map((each) => Number(each.test(stdout))).join("");
  }
  assert.equal(await shown("--test-output=failed"), "1111");
  assert.equal(await shown("--print-result-after", "failed"), "1001");
  assert.equal(await shown("--test-output=all", "--print-result-after=off", "--terse-summary"), "0000");
  assert.equal(await shown("-q", "-v"), "0000");
  assert.equal(await shown("-q", "-v", "-llvm-version=22"), "1010");
  assert.equal(await shown("-a", "-s"), "1111");
  assert.equal(await shown("-a", "-s", "-llvm-version=22"), "1011");
  assert.match((await run(folder, ["-r", "."])).stdout, /^FAIL: bad.test \([^]*^ {2}bad.test$/m);
});

test("--exclude-xfail, --filter-failed and --pass-env", async () => {
  const folder = folderWith({ ...MIXED, "env.test": script("sh -c 'test $NOVEL = 1'") });
  assert.equal((await run(folder, ["--filter-failed", "."])).status, 2);
  const { verdicts } = await run(folder, ["--exclude-xfail", "--pass-env=NOVEL", "."], { NOVEL: "1" });
  assert.deepEqual(verdicts, { "bad.test": "FAIL", "env.test": "PASS", "good.test": "PASS", "x.test": "EXCLUDED" });
  assert.deepEqual((await run(folder, ["--filter-failed", "."])).verdicts, { "bad.test": "FAIL" });
});

test("--update-tests overwrites the expected side of the diff that failed, and nothing else", async () => {
  const files = {
    "file.test": script("echo new > %t", "diff -u %S/file.expected %t"),
    "file.expected": "old\n",
    "part.test": `${script("split-file %s %t", "echo new > %t/out", "diff %t/out %t/want")}#--- want\nold\n#--- other\nkept\n`,
    "later.test": script("echo new > %t", "not diff %S/later.expected %t", "false"),
    "later.expected": "old\n",
    "self.test": script("echo new > %t", "diff %s %t"),
    "both.test": script("diff %S/later.expected %S/self.expected"),
    "self.expected": "other\n",
    "crlf.test": `${script("split-file %s %t", "cp %t/got %t/out", "diff %t/out %t/want")}#--- want\r\nold\r\n#--- got\r\nnew\r\n`,
    "merge.test": `${script("split-file %s %t", "printf new > %t/out", "diff %t/out %t/want")}#--- want\nold\n#--- other\n`,
  };
  const folder = folderWith(files);
  const changed = () => Object.keys(files).filter((name) => readFileSync(`${folder}/${name}`, "utf8") !== files[name]);
  await run(folder, ["--update", "."]);
  assert.deepEqual(changed(), []);
  const { status, stdout, stderr } = await run(folder, ["--update-tests", "."]);
  assert.deepEqual([status, changed()], [1, ["file.expected", "part.test", "crlf.test"]]);
  assert.match(stdout, /Passed After Update: 3/);
  assert.match(stderr, /merge.test is not updated: the output has no final newline/);
  assert.match(stderr, /both.test is not updated: neither side/);
  assert.match(readFileSync(`${folder}/part.test`, "utf8"), /#--- want\nnew\n#--- other\nkept\n$/);
});
