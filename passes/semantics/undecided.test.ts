// A check that decides nothing has not passed.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { TOOLS } from "../../bin/tools.ts";
import { folderWith, run } from "../../runner/runner.testkit.ts";
import { capture } from "../../support/capture.ts";
import { runLlc } from "../tools/llc/llc.testkit.ts";
import { functionOf } from "./equiv.testkit.ts";

const named = (name, body) =>
  functionOf(`%a:s32 = COPY $w0; ${body}; $w0 = COPY %r`).replace("name: f", `name: ${name}`);
const PLAIN = named("plain", "%r:s32 = G_ADD %a, %a");
const ASSEMBLY = named("assembly", '%r:s32 = G_ADD %a, %a; INLINEASM &"nop", 1');

const equiv = (before, after) =>
  capture(TOOLS.equiv, {
    args: ["-mtriple=aarch64", "a.mir", "b.mir"],
    cwd: folderWith({ "a.mir": before, "b.mir": after }),
    env: process.env,
  });

for (const [what, text] of Object.entries({
  "has no meaning": ASSEMBLY,
  "always divides by zero": named("f", "%z:s32 = G_CONSTANT i32 0; %r:s32 = G_UDIV %a, %z"),
  "always gives poison": named("f", "%n:s32 = G_CONSTANT i32 40; %r:s32 = G_SHL %a, %n"),
  "gives no defined bit": named("f", "%r:s32 = G_IMPLICIT_DEF"),
  "never ends": named("f", "G_BR %bb.1; bb.1:; %r:s32 = COPY %a; G_BR %bb.1; bb.2:"),
})) {
  test(`equiv fails if the only function ${what}`, async () => {
    const { status, stdout, stderr } = await equiv(text, text);
    assert.match(stdout, /^UNKNOWN: /);
    assert.deepEqual([status, stderr], [3, "mirlit: error: 1 of 1 function(s) could not be decided\n"]);
  });
}

test("equiv fails if the files share no function", async () => {
  const { status, stderr } = await equiv(PLAIN, PLAIN.replace("plain", "other"));
  assert.deepEqual([status, stderr], [3, "mirlit: error: 2 of 2 function(s) could not be decided\n"]);
});

test("llc -verify-semantics counts what it could not decide, and fails if that is all", async () => {
  const verify = (input, passes, ...more) => runLlc(input, [`-run-pass=${passes}`, "-verify-semantics", ...more]);
  const illegal = named("illegal", "%n:s40 = G_ZEXT %a; %r:s32 = G_SHL %a, %n");
  const some = await verify(PLAIN + ASSEMBLY + illegal, "legalizer", "-global-isel-abort=0");
  assert.equal(some.status, 0);
  assert.equal(some.warnings[0].message, "-verify-semantics could not decide 2 of 3 checks");

  const selectable = (await runLlc(PLAIN, ["-run-pass=legalizer,regbankselect"])).stdout;
  for (const [input, passes] of [
    [ASSEMBLY, "legalizer"],
    [PLAIN, "none"],
    [selectable, "instruction-select"],
  ]) {
    const { status, stderr } = await verify(input, passes);
    assert.equal(status, 1);
    assert.match(stderr, /^LLVM ERROR: -verify-semantics decided nothing\n/);
  }
});

test("--verify-semantics counts what it did not check, and fails if it decided nothing", async () => {
  const llc = (passes) => `llc -mtriple=aarch64 -run-pass=${passes} %s -o -`;
  const folder = folderWith({
    "mirlit.config.json": "{}",
    "unknown.mir": `# RUN: ${llc("legalizer")}\n${ASSEMBLY}`,
    "selected.mir": `# RUN: ${llc("legalizer,regbankselect,instruction-select")}\n${PLAIN}`,
    "failing.mir": `# RUN: not ${llc("instruction-select")}\n${PLAIN}`,
    "bash/mirlit.config.json": '{ "shell": "bash" }',
    "bash/hidden.mir": `# RUN: for n in 1; do sh -c '${llc("legalizer")}'; done\n${PLAIN}`,
    "bash/seen.mir": `# RUN: for n in 1; do cp %s %t.mir && ${llc("legalizer").replace("%s", "%t.mir")} && rm %t.mir; done
# RUN: for n in 1; do not false && ${llc("legalizer").replace("%s", "-x mir < %s")} > %t; done\n${PLAIN}`,
    "plain.mir": `# RUN: ${llc("legalizer")}\n${PLAIN}`,
  });
  const undecided = ["unknown.mir", "selected.mir", "failing.mir", "bash/hidden.mir"];
  const none = await run(folder, ["--verify-semantics", ...undecided]);
  assert.deepEqual(Object.values(none.verdicts), ["PASS", "PASS", "PASS", "PASS"]);
  assert.equal(none.status, 1);
  assert.match(none.stderr, /error: --verify-semantics decided nothing/);
  for (const line of [
    "0 same, 0 different, 2 unknown",
    "1 unknown: its instructions are selected, and no llc is given to assemble them",
    "1 call(s) of llc failed: not checked",
    "1 RUN line(s) ran llc through another program, or by another name: not checked",
  ])
    assert.ok(none.stdout.includes(line), `${line}\n${none.stdout}`);
  assert.equal((await run(folder, ["--verify-semantics", ...undecided, "plain.mir"])).status, 0);
  assert.match(
    (await run(folder, ["--prove", "bash/seen.mir"])).stdout,
    /: 2 same, 0 different, 0 unknown; 2 proved\n$/,
  );
});

test("a solver that is missing, fails or has no answer never gives a proof", async () => {
  const rotated = named("plain", "%x:s32 = G_ROTL %a, %a; %y:s32 = G_ROTR %x, %a; %r:s32 = G_ADD %y, %y");
  const folder = folderWith({ "a.mir": PLAIN, "b.mir": rotated });
  const prove = (solver) =>
    capture(TOOLS.equiv, {
      args: ["-mtriple=aarch64", `-solver=${solver}`, "a.mir", "b.mir"],
      cwd: folder,
      env: process.env,
    });
  assert.match((await prove("no-such-solver")).stderr, /cannot find the program 'no-such-solver'/);
  assert.match((await prove("echo error unsat")).stderr, /the solver gives no answer, but says: error unsat/);
  assert.match((await prove("echo unknown")).stdout, /^SAME: .*not proved: the solver has no answer/);
  assert.match((await prove("echo sat")).stdout, /^SAME: .*not proved: a run does not confirm/);
});

test("a compilation of IR is checked pass by pass, and the wrong pass is named", async () => {
  const passes = [
    "irtranslator",
    "good-combiner",
    "machineverifier",
    "bad-combiner",
    "legalizer",
    "instruction-select",
  ];
  const folder = folderWith({
    "mirlit.config.json": '{ "llc": "./llc", "suffixes": [".ll"] }',
    llc: `#!/bin/sh
case "$*" in
  *-print-after-all*) printf '# *** IR Dump After A Pass (%s) ***:\\n' ${passes.join(" ")} >&2;;
  *after=irtranslator*|*after=good*) cat "\${0%/*}/right.txt";;
  *after=*) cat "\${0%/*}/wrong.txt";;
esac`,
    "right.txt": PLAIN,
    "wrong.txt": PLAIN.replace("G_ADD", "G_SUB"),
    "a.ll": "; RUN: llc -mtriple=aarch64 -global-isel %s -o -\n",
  });
  chmodSync(`${folder}/llc`, 0o755);
  const { status, stdout } = await run(folder, ["--verify-semantics", "a.ll"]);
  assert.equal(status, 1);
  assert.match(stdout, /DIFFERENT: plain in .*: in bad-combiner, with \$w0/);
});
