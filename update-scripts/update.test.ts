import assert from "node:assert/strict";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { mirlit } from "../bin/tools.ts";
import { capture } from "../support/capture.ts";
import { FRESH, folderOf, mirFunction, NOTE, RUN, STALE } from "./update.testkit.ts";

test("a new test gets a header and checks, and a second update changes nothing", async (t) => {
  const folder = folderOf(t, { "a.mir": `${RUN}\n${mirFunction("f")}` });
  assert.equal((await folder.mirlit("update", "a.mir")).stdout, "updated: a.mir\n");
  assert.equal(folder.read("a.mir"), FRESH.replace(NOTE, `${NOTE} UTC_ARGS: --version 5`));
  assert.equal((await folder.mirlit("update", "a.mir")).stderr, "-- llc: built in --\n1 up to date\n");
});

test("in a folder only generated files change", async (t) => {
  const others = {
    "hand.mir": STALE.replace(`${NOTE}\n`, ""),
    "other.mir": STALE.replace("update_mir_test", "update_mc_test"),
    "needs.mir": `${STALE}# REQUIRES: a-missing-feature\n`,
    "Inputs/a.mir": STALE,
  };
  const folder = folderOf(t, { "deep/a.mir": STALE, ...others });
  assert.equal((await folder.mirlit("update", ".")).stdout, "updated: deep/a.mir\n");
  for (const [name, text] of Object.entries(others)) assert.equal(folder.read(name), text);

  assert.match((await folder.mirlit("update", "other.mir")).stderr, /other.mir:1:1: warning: .*another script/);
  assert.match((await folder.mirlit("update", "-u", "hand.mir")).stderr, /hand.mir:1:1: warning: .*--update-only/);
  assert.equal((await folder.mirlit("update", "--force-update", "other.mir")).stdout, "updated: other.mir\n");
});

test("--check and --diff write nothing", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE, "b.mir": FRESH });
  const checked = await folder.mirlit("update", "--check", ".");
  assert.deepEqual([checked.status, checked.stdout], [1, "stale: a.mir\n"]);
  assert.equal((await folder.mirlit("update", "--check", "b.mir")).status, 0);
  assert.match((await folder.mirlit("update", "--diff", ".")).stdout, /^--- a.mir\n[^]*^\+ +; CHECK-LABEL: name: f$/m);
  assert.equal(folder.read("a.mir"), STALE);
});

test("--function updates one function, and names one that is missing", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE + mirFunction("g") });
  await folder.mirlit("update", "--function", "f", "a.mir");
  assert.equal(folder.read("a.mir"), FRESH + mirFunction("g"));
  assert.match((await folder.mirlit("update", "--function=h", "a.mir")).stderr, /no test has a function 'h'/);
});

test("RUN lines share a prefix where they agree, and keep old checks where a shared one conflicts", async (t) => {
  const run = (pass, prefixes) => `${RUN.replace("none", pass)} --check-prefixes=${prefixes}\n`;
  const narrow = ["%0:_(s8) = COPY $b0", "%1:_(s8) = G_ADD %0, %0", "$b0 = COPY %1"];
  const conflict = run("none", "CHECK") + run("legalizer", "CHECK") + mirFunction("g", ["; CHECK: G_ADD", ...narrow]);
  const folder = folderOf(t, {
    "a.mir": run("none", "RAW,ALL") + run("legalizer", "LEGAL,ALL") + mirFunction("f") + mirFunction("g", narrow),
    "b.mir": conflict,
  });
  await folder.mirlit("update", "a.mir");
  assert.deepEqual(folder.read("a.mir").match(/\w+-LABEL.*/g), [
    "ALL-LABEL: name: f",
    "RAW-LABEL: name: g",
    "LEGAL-LABEL: name: g",
  ]);

  assert.equal((await folder.mirlit("update", "--strict", "b.mir")).status, 1);
  assert.equal(folder.read("b.mir"), conflict);
  const { status, stderr } = await folder.mirlit("update", "b.mir");
  assert.match(stderr, /warning: RUN lines that share CHECK .* 'g'/);
  assert.deepEqual([status, folder.read("b.mir")], [0, conflict]);
  assert.equal((await folder.mirlit("update", "--check", "b.mir")).status, 1);
});

test("untouched instructions keep their variable names, unless they are reset", async (t) => {
  const folder = folderOf(t, { "a.mir": FRESH.replace("    %0:_", "    %1:_(s64) = COPY $x1\n$&") });
  await folder.mirlit("update", "a.mir");
  assert.match(folder.read("a.mir"), /\[\[COPY:.* = COPY \$x0/);
  await folder.mirlit("update", "--reset-variable-names", "a.mir");
  assert.match(folder.read("a.mir"), /\[\[COPY1:.* = COPY \$x0/);
});

test("--pin-end catches an added last instruction, and lasts", async (t) => {
  const folder = folderOf(t, { "a.mir": FRESH });
  await folder.mirlit("update", "--pin-end", "a.mir");
  assert.equal((await folder.mirlit("update", "--check", "a.mir")).status, 0);
  assert.equal((await folder.mirlit("a.mir")).status, 0);
  folder.write("b.mir", folder.read("a.mir").replace("$x0 = COPY %0\n", "$&    $x1 = COPY %0\n"));
  assert.equal((await folder.mirlit("b.mir")).status, 1);
  await folder.mirlit("update", "--pin-end=false", "a.mir");
  assert.equal(folder.read("a.mir"), FRESH);
});

test("--pin-end also suits an llc that ends a body with an empty line", async (t) => {
  const printing = (instruction) =>
    `#!/bin/sh\ncat <<'END'\n${mirFunction("f", [instruction]).replace("...", "\n...")}END\n`;
  const folder = folderOf(t, { "a.mir": STALE });
  for (const instruction of ["RET 0", "RET 1"]) {
    folder.write("llc", printing(instruction));
    assert.equal((await folder.mirlit("update", "--pin-end", "--strict", "--llc=./llc", "a.mir")).status, 0);
    assert.equal((await folder.mirlit("--llc=./llc", "a.mir")).status, 0);
  }
});

test("line endings, a byte-order mark, permissions and links are kept", async (t) => {
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const folder = folderOf(t, { "it's é.txt": windows(STALE) });
  chmodSync(folder.path("it's é.txt"), 0o640);
  symlinkSync("it's é.txt", folder.path("a 'b'.mir"));
  assert.equal((await folder.mirlit("update", ".")).stderr, "-- llc: built in --\n1 updated\n");
  assert.equal(folder.read("it's é.txt"), windows(FRESH));
  assert.equal(statSync(folder.path("it's é.txt")).mode & 0o777, 0o640);
  assert.ok(lstatSync(folder.path("a 'b'.mir")).isSymbolicLink());
});

test("the suite's config chooses the llc", async (t) => {
  const folder = folderOf(t, {
    "a.mir": STALE,
    "mirlit.config.json": '{ "llc": "./my-llc" }',
    "my-llc": `#!/bin/sh\ncat <<'END'\n${mirFunction("f", ["MINE"])}END\n`,
  });
  await folder.mirlit("update", "a.mir");
  assert.match(folder.read("a.mir"), /; CHECK: MINE\n/);
});

test("a RUN line that names its llc gets that program, unless an option overrides it", async (t) => {
  const lines = ["llc", "%S/bin/llc", "%mine"].map(
    (word, index) => `${RUN.replace("llc", word)} --check-prefix=P${index}`,
  );
  const printing = (instruction) => `#!/bin/sh\ncat <<'END'\n${mirFunction("f", [instruction])}END\n`;
  const folder = folderOf(t, {
    "a.mir": STALE.replace(RUN, lines.join("\n")),
    "b.mir": STALE.replace(" llc ", " /no/such/folder/llc "),
    "mirlit.config.json": '{ "substitutions": { "%mine": "%S/bin/llc-22" } }',
    "bin/llc": printing("BY_PATH"),
    "bin/llc-22": printing("BY_SUBSTITUTION"),
  });
  const { stderr } = await folder.mirlit("update", "a.mir");
  assert.match(stderr, /^-- llc: built in --\n-- llc: .*bin\/llc --\n-- llc: .*bin\/llc-22 --\n1 updated/);
  assert.match(folder.read("a.mir"), /P0: .*COPY[^]*P1: BY_PATH[^]*P2: BY_SUBSTITUTION/);
  assert.match((await folder.mirlit("update", "b.mir")).stderr, /b.mir:2:3: error: there is no program/);

  assert.equal((await folder.mirlit("update", "--llc=builtin", "a.mir", "b.mir")).status, 0);
  assert.doesNotMatch(folder.read("a.mir"), /BY_/);
});

test("a failing generated test names its cure, and --update applies it to that test alone", async (t) => {
  const wrong = FRESH.replace("= COPY $x0\n    $x0", "= COPY $x1\n    $x0");
  const byHand = wrong.replace(`${NOTE}\n`, "");
  const folder = folderOf(t, { "a.mir": wrong, "b.mir": byHand });
  assert.deepEqual((await folder.mirlit(".")).stdout.match(/regenerate.*/g), ["regenerate: mirlit update a.mir"]);
  const { status, stdout } = await folder.mirlit("--update", ".");
  assert.match(stdout, /updated: a.mir\n[^]*PASS: .* a.mir[^]*Passed: 1 [^]*Failed: 1 /);
  assert.equal(status, 1);
  assert.equal(folder.read("b.mir"), byHand);
  assert.equal((await folder.mirlit("a.mir")).status, 0);
});

test("a test that is updated passes and stays as it is, whatever its layout", async (t) => {
  const blocks = mirFunction("g").replace("    $x0", "  bb.1:\n$&");
  const indented = (from, to) => `${RUN}\n${(mirFunction("f") + blocks).replace(from, to)}`;
  const files = {
    "deep.mir": indented(/^ /gm, "     "),
    "shallow.mir": indented(/^ /gm, ""),
    "define.mir": `# DEFINE: %{llc} = llc\n${indented("", "").replace(" llc ", " %{llc} ")}`,
  };
  const folder = folderOf(t, files);
  assert.equal(
    (await folder.mirlit("update", "-j1", ...Object.keys(files))).stderr,
    "-- llc: built in --\n3 updated\n",
  );
  for (const name of Object.keys(files)) assert.equal(folder.read(name).match(/CHECK-LABEL/g)?.length, 2, name);
  assert.equal((await folder.mirlit("update", "-j1", ".")).stderr, "-- llc: built in --\n3 up to date\n");
  assert.equal((await folder.mirlit("-j1", ".")).status, 0);
});

test("a function that gets no checks is named", async (t) => {
  const folder = folderOf(t, {
    "a.mir": `${RUN}\n${mirFunction("f").replace("...\n", "")}${mirFunction("g")}`,
    "c.mir": `${RUN}\n${mirFunction("f").replace("---\n", "")}${mirFunction("g").replace("---", "--- # a remark")}`,
    "b.ll": `${RUN.replace("#", ";")}\ndefine void @f() { ret void }\ndefine void @g() {\n  ret void\n}\n`,
    llc: `#!/bin/sh\ncat <<'END'\n${mirFunction("f")}${mirFunction("g")}END\n`,
  });
  const { stderr } = await folder.mirlit("update", "--llc-binary=./llc", "a.mir", "b.ll", "c.mir");
  assert.match(stderr, /a.mir:9:1: warning: 'g' is not updated[^]*b.ll:3:1: warning: 'g' is not updated/);
  assert.match(stderr, /c.mir:2:1: warning: 'f' is not updated[^]*c.mir:9:1: warning: 'g' is not updated/);
});

test("a RUN line may name a standard stream or a temporary file, and one that stores its output is passed over", async (t) => {
  const runs = [
    "-o /dev/stdout | FileCheck %s --check-prefix=A",
    "-o=/dev/stderr 2>&1 | FileCheck %s --check-prefix=B",
    "-remarks %t.yaml | FileCheck %s --check-prefix=C",
    "-o %t && cat %t | FileCheck %s --check-prefix=D",
  ];
  const folder = folderOf(t, {
    "a.mir": runs.map((each) => `# RUN: llc -mtriple=aarch64 %s ${each}\n`).join("") + mirFunction("f"),
    llc: `#!/bin/sh\ncase "$2 $3" in "-o -" | "-o=- "*) ;; -remarks*) : > "$3" ;; *) exit 1 ;; esac\ncat\n`,
  });
  const { stderr } = await folder.mirlit("update", "-v", "--llc-binary=./llc", "a.mir");
  assert.match(stderr, /^a.mir:4: no checks are generated for this RUN line$/m);
  assert.deepEqual(folder.read("a.mir").match(/\w-LABEL/g), ["A-LABEL", "B-LABEL", "C-LABEL"]);
});

test("after a symbolic link, .. leads where the system takes it", async (t) => {
  const folder = folderOf(t, { "real/deep/keep": "", "real/a.mir": STALE, "a.mir": STALE });
  symlinkSync("real/deep", folder.path("link"));
  for (const path of ["link/../a.mir", "link/.."]) {
    folder.write("real/a.mir", STALE);
    assert.equal((await folder.mirlit("update", path)).status, 0);
    assert.deepEqual([folder.read("real/a.mir"), folder.read("a.mir")], [FRESH, STALE]);
  }

  folder.write("real/a.mir", STALE);
  await capture(mirlit, { args: ["--update", folder.path("a.mir")], cwd: folder.path("link"), env: process.env });
  assert.deepEqual([folder.read("real/a.mir"), folder.read("a.mir")], [STALE, FRESH]);
});
