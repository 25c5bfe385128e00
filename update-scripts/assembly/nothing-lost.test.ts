import assert from "node:assert/strict";
import { test } from "node:test";
import { block, checked, irFunction, NOTE, RUN, runLine, suiteOf, TWO_RUNS, UNUSED } from "./assembly.testkit.ts";

const START = `${NOTE}\n${RUN}`;

async function updated(t, text, ...args) {
  const suite = suiteOf(t, { "a.ll": text });
  return { ...(await suite.update(...args, "a.ll")), text: suite.read("a.ll") };
}

const HAND_WRITTEN = {
  "a -NOT": `${block("f", ["add"])}; CHECK-NOT: mul\n`,
  "a plain check after the block": `${block("f", ["add"])}; CHECK: .size\n`,
  "a regex": block("f", ["a{{.*}}"]),
  "a variable": block("f", ["[[OP:add]]"]),
  "a line past the body": `${block("f", ["add", "ret"])}; CHECK-NEXT:  .Lfunc_end1:\n`,
  "a line before the body": "; CHECK-LABEL: f:\n; CHECK-NEXT:    .cfi_startproc\n",
  "a block that was typed": "; CHECK-LABEL: f:\n; CHECK: add\n; CHECK-NEXT: ret\n",
  "a block that was typed and lined up": "; CHECK-LABEL: f:\n; CHECK:       add\n; CHECK-NEXT:  ret\n",
  "a check with no label": "; CHECK:       ret\n",
};

for (const [kind, checks] of Object.entries(HAND_WRITTEN)) {
  test(`${kind} keeps a function's checks, unless a flag drops it`, async (t) => {
    const lines = ["add", "ret"];
    const text = START + checked("other", ["nop"]) + irFunction("f", lines, checks);
    const kept = await updated(t, text);
    assert.equal(kept.text, text);
    assert.match(kept.stderr, /a.ll:\d+:1: warning: this check is hand-written, so the checks of 'f' stay/);
    assert.equal(
      (await updated(t, text, "--drop-hand-written")).text,
      START + checked("other", ["nop"]) + checked("f", lines),
    );
  });
}

test("a block that was typed for something other than a function stays above those at the end", async (t) => {
  const start = `${NOTE} UTC_ARGS: --include-generated-funcs\n${RUN}; CHECK-LABEL: .globl\n; CHECK: Begin\n${irFunction("f", ["ret"])}`;
  assert.equal((await updated(t, start + block("f", ["old"]))).text, start + block("f", ["ret"]));
});

test("a check that was typed among filtered ones stays", async (t) => {
  const text = `${NOTE} UTC_ARGS: --filter "add"\n${RUN}${irFunction("f", ["add", "ret"], "; CHECK-LABEL: f:\n; CHECK:    add\n; CHECK: ret\n")}`;
  assert.equal((await updated(t, text)).text, text);
});

test("new checks may not take in what a -NOT after the function forbids", async (t) => {
  const text = `${START}${irFunction("f", ["add", "mul"], block("f", ["old"]))}; CHECK-NOT: mul\n`;
  const result = await updated(t, text);
  assert.match(result.stderr, /a.ll:10:1: error: .* would expect 'mul', which this forbids/);
  assert.deepEqual([result.status, result.text], [1, text]);
});

test("new checks may not expect what --implicit-check-not forbids", async (t) => {
  const text = `${NOTE}\n${RUN.replace("\n", " --implicit-check-not=call\n")}${irFunction("f", ["call g", "ret"], block("f", ["ret"]))}`;
  const result = await updated(t, text);
  assert.match(result.stderr, /would expect 'call', which this forbids/);
  assert.deepEqual([result.status, result.text], [1, text]);
});

test("RUN lines that come to differ keep their checks, and the test still fails", async (t) => {
  const runs = TWO_RUNS.replace(/ --check.*/g, "");
  for (const text of [
    `${NOTE}\n${runs}${irFunction("f", ["a: nop", "ret"], block("f", ["ret"]))}`,
    `${NOTE}\n${runs}${irFunction("f", ["a: absent", "ret"], block("f", ["ret"]))}${checked("g", ["ret"])}`,
    `${NOTE} UTC_ARGS: --include-generated-funcs\n${runs}${irFunction("f", ["a: nop", "ret"])}${block("f", ["ret"])}`,
  ]) {
    const result = await updated(t, text);
    assert.match(result.stderr, /RUN lines that share CHECK print different code for 'f'/);
    assert.deepEqual([result.status, result.text], [1, text]);
  }
});

test("the list of unused prefixes never lets a RUN line pass that has no check", async (t) => {
  const result = await updated(t, `${START}${runLine("-mcpu=a ", "A")}${irFunction("f", ["a: absent", "ret"])}`);
  assert.doesNotMatch(result.text, /; A:/);
  assert.match(result.stderr, /a.ll:3:3: warning: this RUN line has no checks/);
  assert.equal(result.status, 1);
});

test("what was added below that list stays, and gets checks", async (t) => {
  const start = `${NOTE}\n${runLine("", "CHECK,A")}${checked("f", ["ret"])}`;
  const list = `${UNUSED}\n; A: {{.*}}\n`;
  const added = "; CHECK: .size\n; A note.\n";
  const { text } = await updated(t, start + list + added + irFunction("g", ["nop"]));
  assert.equal(text, start + added + checked("g", ["nop"]) + list);
});

test("a check that is added below that list for a new RUN line stays", async (t) => {
  const start = `${NOTE}\n${runLine("", "CHECK,A")}${runLine("", "NEW")}`;
  const list = `${UNUSED}\n; A: {{.*}}\n`;
  const { text } = await updated(t, `${start}${checked("f", [])}${list}; NEW: .size\n`);
  assert.equal(
    text,
    `${start}${irFunction("f", [], `${block("f", [])};\n${block("f", [], "NEW")}`)}; NEW: .size\n${list}`,
  );
});

test("a name that lit would take for a directive stays text", async (t) => {
  for (const header of [NOTE, `${NOTE} UTC_ARGS: --include-generated-funcs`]) {
    const suite = suiteOf(t, { "a.ll": `${header}\n${RUN}${irFunction("UNSUPPORTED", ["ret"])}` });
    await suite.update("a.ll");
    assert.match(suite.read("a.ll"), /^; CHECK-LABEL: UNSUPPORTED\{\{\\:\}\}$/m);
    assert.equal((await suite.update("--check", "--strict", "a.ll")).status, 0);
    assert.match((await suite.mirlit("a.ll")).stdout, /^PASS/m);
  }
});

test("filters that leave nothing of a function draw a warning", async (t) => {
  assert.match(
    (await updated(t, START + irFunction("f", ["ret"]), "--filter=nop")).stderr,
    /'f' has no instructions to check/,
  );
});

test("a function that llc now leaves empty, or drops, keeps its checks", async (t) => {
  const text = START + irFunction("f", [], block("f", ["ret"])) + checked("g", ["ret"]);
  const result = await updated(t, text);
  assert.match(result.stderr, /llc now prints no instruction for 'f'/);
  assert.deepEqual([result.status, result.text], [1, text]);
  assert.equal((await updated(t, text, "--accept-regressions")).text, START + checked("f", []) + checked("g", ["ret"]));

  const dropped = START + irFunction("f", ["absent"], block("f", ["ret"])) + checked("g", ["ret"]);
  assert.deepEqual((await updated(t, dropped)).text, dropped);
});

test("a file stays as it is if llc fails on any RUN line", async (t) => {
  const text = `${NOTE}\n${TWO_RUNS}${irFunction("f", ["b: crash"], block("f", ["old"]))}`;
  const result = await updated(t, text);
  assert.match(result.stderr, /a.ll:3:3: error: llc exited with status 1/);
  assert.deepEqual([result.status, result.text], [1, text]);
});

test("checks that stop before the last instruction draw a warning", async (t) => {
  const { stderr } = await updated(t, START.replace("riscv64", "x86_64") + irFunction("f", ["nop", ".globl x", "ret"]));
  assert.match(stderr, /the checks of 'f' stop at '.globl x'/);
});

test("a header keeps its options when a line is put above it", async (t) => {
  const header = `${NOTE} UTC_ARGS: --filter-out "nop" --version 2\n`;
  const rest = RUN + irFunction("f", ["nop", "ret"], "; CHECK-LABEL: f:\n; CHECK:  # %bb.0:\n; CHECK:    ret\n");
  assert.equal((await updated(t, `; Why.\n${header}${rest}`)).text, `${header}; Why.\n${rest}`);
  assert.match(
    (await updated(t, `${NOTE} UTC_ARGS: --nope\n${rest}`)).stderr,
    /a.ll:1:89: error: .*'--nope', which assembly tests do not take/,
  );
});

test("CRLF and a byte-order mark stay, and a last line gets its end", async (t) => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const start = `${NOTE}\n${runLine("", "CHECK,A")}`;
  const { text } = await updated(t, saved(start + irFunction("f", ["ret"])).trimEnd());
  assert.equal(text, saved(`${start}${checked("f", ["ret"])}${UNUSED}\n; A: {{.*}}\n`));
});

for (const [line, message] of [
  ["llc -mtriple=riscv64 %s", /FileCheck gets nothing: add '-o -'/],
  ["llc -mtriple=riscv64 -o -", /gives llc no input/],
]) {
  test(`'${line}' gets its checks, but is not called good`, async (t) => {
    const suite = suiteOf(t, { "a.ll": `; RUN: ${line} | FileCheck %s\n${irFunction("f", ["ret"])}` });
    for (const args of [["a.ll"], ["--check", "a.ll"]]) {
      const { status, stderr } = await suite.update(...args);
      assert.match(stderr, message);
      assert.equal(status, 1);
    }
    assert.match(suite.read("a.ll"), /CHECK-NEXT: +ret/);
  });
}
