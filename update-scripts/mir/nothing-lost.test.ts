import assert from "node:assert/strict";
import { test } from "node:test";
import { FRESH, folderOf, mirFunction, NOTE, RUN, STALE } from "../update.testkit.ts";

const LABEL = "    ; CHECK-LABEL: name: f\n";
const LAST = "    ; CHECK-NEXT: $x0 = COPY [[COPY]](s64)\n";
const after = (anchor, line, text = FRESH) => text.replace(anchor, () => `${anchor}${line}\n`);
/** An update that rewrites `f` has to change this. */
const outdated = (text) => text.replace("    $x0 = COPY %0\n", "$&    $x1 = COPY %0\n");

/** Each is added after the given text of FRESH. */
const BY_HAND = [
  [LAST, "    ; CHECK-NOT: G_MUL"],
  [LAST, "    ; CHECK-DAG: $x1 = COPY [[COPY]](s64)"],
  [LAST, "    ; CHECK-SAME: {{$}}"],
  [LAST, "    ; CHECK-EMPTY:"],
  [LAST, "    ; CHECK-COUNT-1: $x1"],
  [LAST, "    ; CHECK-NOT{LITERAL}: [[x]]"],
  [LAST, "    ; CHECK: $x1 = COPY [[COPY]](s64)"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY {{.*}}"],
  [LAST, "    ; CHECK-NEXT: [[N:\\$x[0-9]]] = COPY"],
  [LAST, "    ; CHECK-NEXT: COPY [[COPY]]"],
  [LAST, "    ; CHECK-NEXT: some words"],
  [LAST, "    ; CHECK-NEXT: TODO this must fold"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64) <-- FIXME"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64) # why"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64) /* why */"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64) see PR123"],
  [LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]]([[TYPE]])"],
  [LAST, "    ; CHECK-NEXT: $[[REGISTER]] = COPY [[COPY]](s64)"],
  [LAST, "    ; CHECK-LABEL: name: g"],
  [LAST, "    ; a remark, and then CHECK-NOT: G_MUL"],
  [LABEL, "    ; CHECK: maxAlignment: 1"],
  [LABEL, "    ; CHECK: liveins: []"],
  [LABEL, "    ; CHECK: fixedStack:"],
  ["name: f\n", "# CHECK-NOT: G_MUL"],
  ["    %0:_(s64) = COPY $x0\n", "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64)"],
];

for (const [anchor, line] of BY_HAND) {
  test(`a function keeps its checks if they hold '${line.trim()}'`, async (t) => {
    const text = outdated(after(anchor, line));
    const folder = folderOf(t, { "a.mir": text });
    const { stderr } = await folder.mirlit("update", "a.mir");
    assert.equal(folder.read("a.mir"), text);
    assert.ok(stderr.includes(`stay as they are (--drop-hand-written replaces them)\n${line}\n`), stderr);
  });
}

test("the other functions are updated, and one flag drops the hand-written check", async (t) => {
  const kept = after(LABEL, "    ; CHECK: maxAlignment: 1");
  const folder = folderOf(t, { "a.mir": kept + mirFunction("g") });
  const first = await folder.mirlit("update", "a.mir");
  assert.equal(first.status, 0);
  assert.match(first.stderr, /^1 updated; the checks of 1 function\(s\) could not be made$/m);
  assert.ok(folder.read("a.mir").startsWith(kept));
  assert.match(folder.read("a.mir"), /CHECK-LABEL: name: g/);

  const { stderr } = await folder.mirlit("update", "--drop-hand-written", "a.mir");
  assert.match(stderr, /a.mir:8:5: warning: the update drops a hand-written check: ; CHECK: maxAlignment: 1/);
  assert.ok(folder.read("a.mir").startsWith(FRESH));
});

test("a header that is not on the first line protects the file too", async (t) => {
  const text = `# A licence.\n${after(LAST, "    ; CHECK-NOT: G_MUL")}`;
  const folder = folderOf(t, { "a.mir": text });
  await folder.mirlit("update", "a.mir");
  assert.equal(folder.read("a.mir"), text);
});

test("a file that does not say it is generated gets LLVM's bytes, and each dropped line is quoted", async (t) => {
  const folder = folderOf(t, { "a.mir": after(LAST, "    ; CHECK-NOT: G_MUL").replace(`${NOTE}\n`, "") });
  assert.match(
    (await folder.mirlit("update", "--version=1", "a.mir")).stderr,
    /a.mir:9:5: warning: .*CHECK-NOT: G_MUL/,
  );
  assert.equal(folder.read("a.mir"), FRESH);
});

test("what stands apart from the generated checks stays while they change", async (t) => {
  const text = after("---\n", "# CHECK-NOT: G_DIV")
    .replace(LABEL, "    ; One paragraph.\n    ;\n    ; Another.\n    ; COM: CHECK-NOT: a\n    ; OFF: b\n$&")
    .replace("= COPY $x0\n    $x0", "= COPY $x0 ; CHECK-NOT: G_SUB\n    $x0")
    .concat("# CHECK-NOT: G_MUL\n");
  const folder = folderOf(t, { "a.mir": outdated(text) });
  assert.equal((await folder.mirlit("update", "--strict", "a.mir")).status, 0);
  assert.equal(folder.read("a.mir"), after(LAST, "    ; CHECK-NEXT: $x1 = COPY [[COPY]](s64)", outdated(text)));
});

test("the checks of a RUN line that prints no function stay", async (t) => {
  const quiet =
    "# RUN: llc -mtriple=aarch64 -run-pass=none %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ERR --allow-empty";
  const folder = folderOf(t, { "a.mir": outdated(after(`${RUN}\n`, quiet, after(LAST, "    ; ERR-NOT: warning"))) });
  assert.equal((await folder.mirlit("update", "a.mir")).status, 0);
  assert.match(folder.read("a.mir"), /; ERR-NOT: warning\n[^]*CHECK-NEXT: \$x1/);
});

test("a RUN line that the updater does not run keeps the prefix that it reads", async (t) => {
  const runs = `${RUN} --check-prefixes=ALL,CHECK\n${RUN} --check-prefix=ALL\n${RUN.replace("|", "| cat |")}`;
  const text = FRESH.replace(RUN, runs);
  const folder = folderOf(t, { "a.mir": text });
  assert.match((await folder.mirlit("update", "a.mir")).stderr, /would lose its CHECK lines/);
  assert.equal(folder.read("a.mir"), text);
});

for (const [where, text] of Object.entries({
  "in a function": outdated(after(LAST, "    ; CHECK-NOT: $x1")),
  "after a function, where new checks would cover what it forbids": `${outdated(FRESH)}# CHECK-NOT: $x1\n`,
})) {
  test(`no update cures a hand-written check that fails ${where}`, async (t) => {
    const folder = folderOf(t, { "a.mir": text });
    for (const command of [["update"], ["update", "--function=f"], ["update", "--check"], ["--update"]]) {
      assert.equal((await folder.mirlit(...command, "a.mir")).status, 1, command.join(" "));
      assert.equal(folder.read("a.mir"), text);
    }
    assert.equal((await folder.mirlit("--update", "--drop-hand-written", "a.mir")).status, 0);
  });
}

for (const [kind, text] of Object.entries({
  "with no -NEXT": FRESH.replace("CHECK-NEXT", "CHECK"),
  "with the registers of 2017": FRESH.replace("]]:_(s64) = COPY $x0", "]](s64) = COPY %x0").replace(
    "-NEXT: $x0",
    ": %x0",
  ),
  "of a function that has been renamed": FRESH.replace("LABEL: name: f", "LABEL: name: old"),
  "of other instructions": after(LAST, "    ; CHECK-NEXT: frame-setup BL &f, csr, implicit $sp\n    ; CHECK-NEXT: RET"),
  "below the first instruction": FRESH.replace(/((?: +;.*\n)+)(.*\n)/, "$2$1"),
})) {
  test(`generated checks ${kind} are replaced with no warning`, async (t) => {
    const folder = folderOf(t, { "a.mir": text });
    assert.equal((await folder.mirlit("update", "a.mir")).stderr, "-- llc: built in --\n1 updated\n");
    assert.equal(folder.read("a.mir"), FRESH);
  });
}

const printing = (text) => `#!/bin/sh\ncat <<'END'\n${text}END\n`;
const failing = (...instructions) => mirFunction("f", instructions).replace("body:", "failedISel: true\nbody:");

for (const [fault, output] of Object.entries({
  "gives up on": failing("%0:_(s8) = G_ADD %1, %1"),
  "prints no code for": mirFunction("f", []),
})) {
  test(`a function that llc now ${fault} is a regression`, async (t) => {
    const others = mirFunction("g", ["RET"]);
    const text = FRESH + mirFunction("g", ["; CHECK-LABEL: name: g", "; CHECK: RET", "RET"]);
    const folder = folderOf(t, { "a.mir": text, llc: printing(output + others) });
    const { status, stderr } = await folder.mirlit("update", "--llc=./llc", "a.mir");
    assert.match(stderr, /a.mir:4:1: warning: llc now .* 'f'.*--accept-regressions/);
    assert.deepEqual([status, folder.read("a.mir")], [1, text]);
    assert.equal((await folder.mirlit("--update", "--llc=./llc", "a.mir")).status, 1);
    assert.equal((await folder.mirlit("--update", "--accept-regressions", "--llc=./llc", "a.mir")).status, 0);
  });
}

test("a function that llc gave up on before is updated", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE, llc: printing(failing("%0:_(s8) = G_ADD %1, %1", "RET 0")) });
  await folder.mirlit("update", "--llc=./llc", "a.mir");
  folder.write("llc", printing(failing("%0:_(s8) = G_ADD %1, %1", "RET 1")));
  assert.equal((await folder.mirlit("update", "--llc=./llc", "a.mir")).status, 0);
  assert.match(folder.read("a.mir"), /CHECK-NEXT: RET 1/);
});

test("a function that llc no longer prints keeps its checks, and the test is not called good", async (t) => {
  const folder = folderOf(t, { "a.mir": FRESH + mirFunction("g"), llc: printing(mirFunction("g")) });
  const { status, stdout } = await folder.mirlit("update", "--llc=./llc", "a.mir");
  assert.deepEqual([status, stdout], [1, "written, but fails: a.mir\n"]);
  assert.ok(folder.read("a.mir").startsWith(FRESH));
  const again = await folder.mirlit("update", "--check", "--llc=./llc", "a.mir");
  assert.equal(again.status, 1);
  assert.match(
    again.stderr,
    /a.mir:7:20: error: CHECK-LABEL: expected string not found[^]*not updated, and fails: a.mir/,
  );
  assert.equal((await folder.mirlit("update", "--function=g", "--llc=./llc", "a.mir")).status, 0);
});

test("a test that passes is not replaced by one that fails", async (t) => {
  const text = `${STALE}# CHECK-LABEL: name: f\n`;
  const folder = folderOf(t, { "a.mir": text });
  const { status, stderr } = await folder.mirlit("update", "a.mir");
  assert.match(stderr, /passes now, and would fail once updated/);
  assert.deepEqual([status, folder.read("a.mir")], [1, text]);
});

test("a prefix that is left with no check is reported", async (t) => {
  const folder = folderOf(t, { "a.mir": STALE.replace(RUN, `${RUN} --check-prefixes=CHECK,SPARE`) });
  const { status, stderr } = await folder.mirlit("update", "a.mir");
  assert.equal(status, 1);
  assert.match(stderr, /a.mir:2:3: error: .*no check strings found with prefix 'SPARE:'/);
});

test("a prefix may end like a directive, unless it is one of another prefix", async (t) => {
  const alone = STALE.replace(RUN, `${RUN} --check-prefix=RV-DAG`);
  const clashing = alone.replace(NOTE, `${NOTE}\n${RUN} --check-prefix=RV`);
  const folder = folderOf(t, { "a.mir": alone, "b.mir": clashing });
  await folder.mirlit("update", "a.mir");
  assert.equal((await folder.mirlit("update", "--check", "a.mir")).status, 0);
  const { status, stderr } = await folder.mirlit("update", "b.mir");
  assert.match(stderr, /b.mir:3:3: error: the prefix 'RV-DAG' is also a directive of the prefix 'RV'/);
  assert.deepEqual([status, folder.read("b.mir")], [1, clashing]);
});

test("a check holds no address, which is another on each run", async (t) => {
  const llc = printing(mirFunction("f", ["RET debug-location !DILocation(scope: <0x55$$>)"])).replace("'END'", "END");
  const folder = folderOf(t, { "a.mir": STALE, llc });
  await folder.mirlit("update", "--llc=./llc", "a.mir");
  assert.equal((await folder.mirlit("update", "--check", "--strict", "--llc=./llc", "a.mir")).status, 0);
});

test("--check counts what it cannot decide, and fails if that is everything", async (t) => {
  const folder = folderOf(t, {
    "some/hand.mir": after(LABEL, "    ; CHECK: maxAlignment: 1"),
    "some/needs.mir": `${FRESH}# REQUIRES: a-missing-feature\n`,
    "some/piped.mir": FRESH.replace("|", "| cat |"),
    "none/a.test": "RUN: true\n",
    "good.mir": FRESH,
  });
  for (const path of ["some", "none"]) {
    const { status, stderr } = await folder.mirlit("update", "--check", path);
    assert.equal(status, 1);
    assert.match(stderr, /--check could decide no test/);
  }
  const { status, stderr } = await folder.mirlit("update", "--check", ".");
  assert.equal(status, 0);
  assert.match(stderr, /^1 up to date, 2 skipped, 1 unsupported; the checks of 1 function\(s\) could not be made$/m);
});

const withRun = (run, text = FRESH) => text.replace(RUN, () => run);
const SECOND_RUN = `${RUN}\n# RUN: llc -mtriple=aarch64 -run-pass=none %s -o %t\n# RUN: FileCheck %s --check-prefixes=CHECK,TWO < %t`;
const inTheMiddle = (text) => text.replace("    $x0 = COPY %0\n", "    $x1 = COPY %0\n$&");

for (const [what, text] of Object.entries({
  "--implicit-check-not, at the end": outdated(withRun(`${RUN} --implicit-check-not='$x1 ='`)),
  "--implicit-check-not, in the middle": inTheMiddle(withRun(`${RUN} -implicit-check-not '$x{{1}}'`)),
  "another RUN line's -NOT": `${outdated(withRun(SECOND_RUN))}# TWO-NOT: $x1 =\n`,
})) {
  test(`new checks never expect what is forbidden by ${what}`, async (t) => {
    const folder = folderOf(t, { "a.mir": text });
    const { status, stderr } = await folder.mirlit("update", "a.mir");
    assert.match(stderr, /the new checks of 'f' would expect '\$x.*', which this forbids/);
    assert.deepEqual([status, folder.read("a.mir")], [1, text]);
    assert.equal((await folder.mirlit("update", "--drop-hand-written", "a.mir")).status, 0);
  });
}

for (const [what, text] of Object.entries({
  "that another RUN line reads after the generated ones": withRun(SECOND_RUN, after(LAST, "    ; TWO-NOT: G_MUL")),
  "that uses a variable from -D": withRun(`${RUN} -DIN='$x0'`).replace("= COPY $x0", "= COPY [[IN]]"),
})) {
  test(`a function keeps a check ${what}`, async (t) => {
    const folder = folderOf(t, { "a.mir": outdated(text) });
    assert.match((await folder.mirlit("update", "a.mir")).stderr, /this check is hand-written/);
    assert.equal(folder.read("a.mir"), outdated(text));
  });
}

test("a test that sets PATH is not updated with an llc that it may not run", async (t) => {
  const text = outdated(withRun(`# RUN: export PATH=%S/bin\n${RUN}`));
  const folder = folderOf(t, { "a.mir": text });
  const { status, stderr } = await folder.mirlit("update", "a.mir");
  assert.match(stderr, /a\.mir:2:\d+: error: this line may change which llc the test runs/);
  assert.deepEqual([status, folder.read("a.mir")], [1, text]);
  assert.equal((await folder.mirlit("update", "--llc=builtin", "a.mir")).status, 0);
});
