import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { COMMAND, startNode } from "../../../runner/runner.testkit.ts";
import { folderOf, NO_TERMINAL, onTerminal, until } from "../../../update-scripts/update.testkit.ts";

/** Prints its input. Its legalizer does what the file `fault` says to a function with a G_CTLZ. */
const LLC = `#!/bin/sh
input=$(cat "$(printf '%s\\n' "$@" | grep -x '/.*\\.mir' | head -n 1 | grep . || echo -)" | tr -d '\\r' | grep -v '^#')
case "$* $input" in *-run-pass=legalizer*G_CTLZ*) . "\${0%/*}/fault" ;; esac
printf '%s\\n' "$input"
`;

const FILE = `--- |
  source_filename = "/home/someone/a.c"
  @unused = global i32 0
  define void @fine() { unreachable }
  define void @"a b"() { unreachable }
...
---
name: fine
body: |
  bb.0:
    RET_ReallyLR
...
---
name: 'a b'
body: |
  bb.0:
    %p:_(p0) = COPY $x0
    %a:_(s64) = COPY $x1
    %c:_(s1) = G_ICMP intpred(eq), %a, %a
    G_BRCOND %c, %bb.1
    G_BR %bb.2
  bb.1:
    %m:_(s64) = nsw G_MUL %a, %a
    G_BR %bb.2
  bb.2:
    %j:_(s64) = G_PHI %a, %bb.0, %m, %bb.1
    %z:_(s64) = G_CTLZ %j
    %x:_(s64) = G_XOR %z, %a
    G_STORE %x, %p :: (store (s64))
    RET_ReallyLR
...
`;

const REDUCE = ["fuzz", "--llc=./llc", "-mtriple=aarch64", "--reduce", "a.mir", "-o", "out"];
const PASS = ["--", "-run-pass=legalizer"];
const folderWith = (t, fault, file = FILE) => folderOf(t, { llc: LLC, fault, "a.mir": file });
const testsIn = (folder) => (existsSync(folder.path("out")) ? readdirSync(folder.path("out")) : []);

test("a file is reduced to a test with no path, which fails until the fault is fixed", async (t) => {
  const folder = folderWith(t, "kill -SEGV $$");
  const { status, stdout } = await folder.mirlit(...REDUCE, ...PASS);
  assert.deepEqual(
    [status, stdout],
    [1, "out/aarch64-legalizer-crash-ctlz.mir: legalizer crashes\n  llc crashed (SIGSEGV)\n"],
  );
  const text = folder.read("out/aarch64-legalizer-crash-ctlz.mir");
  assert.match(text, /^# RUN: llc -mtriple=aarch64 -run-pass=legalizer .* %s -o \/dev\/null\n/);
  assert.doesNotMatch(text, /someone|G_PHI|G_XOR|G_MUL|fine|unused/);
  assert.ok(!text.includes(folder.cwd));
  assert.match((await folder.mirlit("--llc=./llc", "out")).stdout, /^FAIL: /m);
  folder.write("fault", "");
  assert.match((await folder.mirlit("--llc=./llc", "out")).stdout, /^PASS: /m);
});

test("a RUN line gives the passes, and a file as Windows saves it gives the same test", async (t) => {
  const file = `# RUN: not llc -mtriple aarch64 \\\n# RUN:   -run-pass legalizer %s -o - | FileCheck %s\n${FILE}`;
  const texts = [];
  for (const saved of [file, `\ufeff${file.replaceAll("\n", "\r\n").trimEnd()}`]) {
    const folder = folderWith(t, "kill -SEGV $$", saved);

    assert.equal((await folder.mirlit(...REDUCE)).status, 1);
    texts.push(folder.read(`out/${testsIn(folder)[0]}`));
  }
  assert.equal(texts[0], texts[1]);
});

test("a crash that needs an earlier function keeps it", async (t) => {
  const folder = folderWith(t, "case $input in *'name: fine'*) kill -SEGV $$ ;; esac");
  assert.equal((await folder.mirlit(...REDUCE, ...PASS)).status, 1);
  assert.match(folder.read("out/aarch64-legalizer-crash-ctlz.mir"), /name: fine[^]*name: test/);
  assert.match((await folder.mirlit("--llc=./llc", "out")).stdout, /^FAIL: /m);
});

test("an llc that prints nothing has not passed", async (t) => {
  const { status, stderr } = await folderWith(t, "exit 0").mirlit(...REDUCE, ...PASS);
  assert.deepEqual([status, /prints no function 'fine', with -run-pass=legalizer/.test(stderr)], [2, true]);
});

test("a test that is there already is never replaced", async (t) => {
  const folder = folderWith(t, "kill -SEGV $$");
  folder.write("out/aarch64-legalizer-crash-ctlz.mir", "mine");
  for (const _ of [1, 2]) await folder.mirlit(...REDUCE, ...PASS);
  assert.deepEqual(testsIn(folder), ["aarch64-legalizer-crash-ctlz-2.mir", "aarch64-legalizer-crash-ctlz.mir"]);
  assert.equal(folder.read("out/aarch64-legalizer-crash-ctlz.mir"), "mine");
});

test("an llc that takes too much memory is ended, and its test has a time limit", {
  skip: !existsSync("/proc"),
}, async (t) => {
  const hog = `exec '${process.execPath}' -e 'const held = Buffer.alloc(2e8, 1); setInterval(() => held, 1e3)'`;
  const small = FILE.replace(/ {4}%c:[^]*(?= {4}%z)/, "").replace("%j", "%a");
  const folder = folderWith(t, hog, small);
  assert.match((await folder.mirlit(...REDUCE, "--timeout=3600", "--memory=150", ...PASS)).stdout, /legalizer hangs/);
  assert.match(folder.read("out/aarch64-legalizer-hang-ctlz.mir"), /^# RUN: timeout 18000 llc /);
});

/** It crashes on the whole function, and waits on anything smaller. */
const STALLS = 'case $input in *G_PHI*G_XOR*) kill -SEGV $$ ;; *) touch "${0%/*}/waiting"; sleep 600 ;; esac';

test("Ctrl-C keeps a fault as far as it is reduced", async (t) => {
  const folder = folderWith(t, STALLS);
  const { child, done } = startNode(folder.cwd, [COMMAND, ...REDUCE, "--timeout=600", ...PASS]);
  await until(() => existsSync(folder.path("waiting")));
  child.kill("SIGINT");
  assert.equal((await done).signal, "SIGINT");
  assert.match(folder.read(`out/${testsIn(folder)[0]}`), /not fully reduced[^]*G_PHI[^]*G_CTLZ/);
});

test("a terminal shows the progress", { skip: NO_TERMINAL }, async (t) => {
  const folder = folderWith(t, STALLS);
  const terminal = onTerminal(t, folder.cwd, [...REDUCE, "--timeout=600", ...PASS]);
  assert.match(await terminal.readTo(" instructions"), /reducing one in legalizer, now \d+ instructions/);
});

test("a file with no fault is an error, and giving up is reduced only on request", async (t) => {
  const body =
    "%0:_(s32) = COPY $w0\n    %1:_(s32) = G_ADD %0, %0\n    %2:_(s32) = G_SSHLSAT %1, %0\n    $w0 = COPY %2";
  const folder = folderOf(t, { "a.mir": `---\nname: f\nbody: |\n  bb.0:\n    ${body}\n...\n` });
  const reduce = (...more) => folder.mirlit(...REDUCE.with(1, "--llc=builtin"), ...more);
  const { status, stderr } = await reduce();
  assert.deepEqual([status, testsIn(folder)], [2, []]);
  assert.match(stderr, /no function of 'a.mir' shows a fault\n.*legalizer gave up/);
  assert.equal((await reduce("--", "-global-isel-abort=1")).status, 1);
  assert.doesNotMatch(folder.read(`out/${testsIn(folder)[0]}`), /G_ADD/);
});

test("a run that finds nothing says what it has covered", async (t) => {
  const folder = folderOf(t, {});
  const { status, stdout } = await folder.mirlit(
    "fuzz",
    "--llc=builtin",
    "-mtriple=aarch64",
    "--count=24",
    "-o",
    "out",
  );
  assert.match(
    stdout,
    /^Functions: 24, of which [1-9]\d* compiled.*\nComparisons: [1-9][^]*Rules reached: about [1-9].*\nFaults: 0\n$/,
  );
  assert.deepEqual([status, testsIn(folder)], [0, []]);
});

for (const [args, message] of [
  ["-mtriple=aarch64 -o out", /name the llc/],
  ["--llc=builtin -o out", /name the target/],
  ["--llc=builtin -mtriple=aarch64", /name a folder/],
  ["--llc=builtin -mtriple=aarch64 -o out --count=0", /positive integer/],
  ["--llc=builtin -mtriple=aarch64 -o a.mir/out", /cannot write to 'a.mir\/out'/],
  ["--llc=builtin -mtriple=aarch64 -o out --reduce a.mir", /error: a\.mir:5:5: /],
  ["--llc=./broken -mtriple=aarch64 -o out", /exited with status 3 on an empty function/],
]) {
  test(`fuzz ${args} is bad input`, async (t) => {
    const folder = folderOf(t, {
      "a.mir": "---\nname: f\nbody: |\n  bb.0:\n    G_NO\n...\n",
      broken: "#!/bin/sh\nexit 3\n",
    });
    const { status, stderr } = await folder.mirlit("fuzz", ...args.split(" "));
    assert.match(stderr, message);
    assert.equal(status, 2);
  });
}
