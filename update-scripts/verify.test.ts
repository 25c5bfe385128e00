// `mirlit update --verify` and `mirlit --verify-semantics`, with an llc that turns each addition into a subtraction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { folderOf, mirFunction, NOTE } from "./update.testkit.ts";

const RUN = "# RUN: llc -mtriple=aarch64 -run-pass=legalizer -some-new-option %s -o - | FileCheck %s";
const doubling = (name, opcode) =>
  mirFunction(name, ["%0:_(s64) = COPY $x0", `%1:_(s64) = ${opcode} %0, %0`, "$x0 = COPY %1"]);
const TEST = `${NOTE}\n${RUN}\n${doubling("kept", "G_MUL")}${doubling("spoilt", "G_ADD")}`;
const LLC = `#!/bin/sh
for arg; do case $arg in *.mir) exec <"$arg";; esac; done
sed -e '/^ *[#;]/d' -e s/G_ADD/G_SUB/
`;

test("update --verify refuses a function that differs, and takes one that does not", async (t) => {
  const folder = folderOf(t, { "a.mir": TEST, llc: LLC });
  const refused = await folder.mirlit("update", "--verify", "--llc-binary", "./llc", "a.mir");
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /a\.mir:12:7: error: DIFFERENT: spoilt: with \$x0 = [^]*not updated: a\.mir/);
  assert.equal(folder.read("a.mir"), TEST);
  assert.equal(
    (await folder.mirlit("update", "--verify", "--function=kept", "--llc-binary", "./llc", "a.mir")).status,
    0,
  );
  assert.match(folder.read("a.mir"), /CHECK-LABEL: name: kept/);
});

test("update --verify counts what it cannot decide, and writes no file of which it decides nothing", async (t) => {
  const opaque = doubling("opaque", "G_ADD").replace(
    "...",
    '    INLINEASM &"mystery", 9, 12, implicit-def early-clobber $x0\n...',
  );
  const alone = `${NOTE}\n${RUN}\n${opaque}`;
  const folder = folderOf(t, { "a.mir": alone, "b.mir": alone + doubling("kept", "G_MUL"), llc: LLC });
  const verify = (name) => folder.mirlit("update", "--verify", "--llc-binary=./llc", name);
  const refused = await verify("a.mir");
  assert.match(refused.stderr, /^Semantics: 0 same, 0 different, 1 unknown$/m);
  assert.deepEqual([refused.status, folder.read("a.mir")], [1, alone]);
  await folder.mirlit("update", "--llc-binary=./llc", "a.mir");
  assert.equal((await verify("a.mir")).status, 1);

  const partly = await verify("b.mir");
  assert.match(partly.stderr, /could not decide 1 of 2 function\(s\)\nnote: opaque: /);
  assert.equal(partly.status, 0);
});

test("--verify-semantics fails a test that has blessed a miscompile", async (t) => {
  const folder = folderOf(t, { "a.mir": TEST, llc: LLC });
  await folder.mirlit("update", "--llc-binary", "./llc", "a.mir");
  assert.equal((await folder.mirlit("--llc=./llc", "a.mir")).status, 0);
  const { status, stdout } = await folder.mirlit("--llc=./llc", "--verify-semantics", "a.mir");
  assert.equal(status, 1);
  assert.match(stdout, /^Semantics: 1 same, 1 different, 0 unknown\nDIFFERENT: spoilt in .*a\.mir: with \$x0 = /m);
});
