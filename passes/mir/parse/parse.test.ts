import assert from "node:assert/strict";
import { test } from "node:test";
import { RANDOM_MACHINES } from "../../../config/targets/random-machines.ts";
import { randomFunction } from "../../generate/function.ts";
import { functionOf, runLlc } from "../../tools/llc/llc.testkit.ts";

// biome-ignore format: a table
for (const [input, place, message] of [
  [functionOf("%0:_(s32) = G_ADDD"), "7:17", "unknown machine instruction name 'G_ADDD'"],
  [functionOf("$w99 = COPY $w1"), "7:5", "unknown register name 'w99'"],
  [functionOf("$w0 = COPY %4"), "7:16", "Cannot determine class/bank of virtual register 4 in function 'f'"],
  [functionOf("%0:_ = COPY $w1"), "7:10", "generic virtual registers must have a type"],
  [functionOf("%0:_(s32) = COPY $w1; $x0 = COPY %0(s64)"), "8:23", "inconsistent type for generic virtual register"],
  [functionOf("%0:_(<0 x s32>) = COPY $w1"), "7:11", "invalid number of vector elements"],
  [functionOf("%0:_(s65536) = G_IMPLICIT_DEF"), "7:10", "invalid size for scalar type"],
  [functionOf("G_BR %bb.7"), "7:10", "use of undefined machine basic block #7"],
  [functionOf("%0:_(p0) = G_FRAME_INDEX %stack.0"), "7:30", "use of undefined stack object '%stack.0'"],
  [functionOf("%0:_(p0) = G_GLOBAL_VALUE @g"), "7:31", "use of undefined global value '@g'"],
  [functionOf("$w0 = COPY $w1; liveins: $w2"), "8:5", "expected a machine instruction"],
  [functionOf("$w0 = COPY $w1", "legalised: true"), "8:1", "unknown key 'legalised'"],
  [functionOf("$w0 = COPY $w1", "legalized: maybe"), "8:12", "invalid boolean"],
  [`name: f\nstack: ${"[".repeat(5000)}`, "2:208", "collections nest more than 200 deep"],
  ["--- |\n  define void @g() { ret void }\n...\n---\nname: f\n", "5:7", "function 'f' isn't defined in the provided LLVM IR"],
  ["--- |\n  define void @f() { rte void }\n", "2:22", "expected instruction opcode"],
  ["--- |\n  define void @f() { %a = alloca i32, %b = alloca i32 }\n", "2:37", "expected an operand after ','"],
  ["--- |\n  define void @f() { %a = alloca i32 b (c): ret void }\n", "2:43", "expected instruction opcode"],
  ["--- |\n  declare void @f() : nounwind\n", "2:21", "expected a function attribute"],
  ["--- |\n  !0 = i32 1\n", "2:3", "expected a metadata node"],
  ["--- |\n  !0 = !DIExpression(line: 1)\n", "2:3", "expected a metadata node"],
  ["--- |\n  %t = { i8 }\n", "2:3", "expected 'type' after name"],
  ["--- |\n  !0 = !{}\n  !00 = !{}\n", "3:3", "Metadata id is already used"],
  ["--- |\n  @g = global i8 ?\n", "2:18", "unexpected '?'"],
  ['--- |\n  @g = global [2 x i8] c"a\n  "\n', "2:24", "a string must end on its line; write a line feed as \\0A"],
]) {
  test(message, async () => {
    const { status, stderr } = await runLlc(input);
    assert.equal(stderr.split("\n")[0], `error: <stdin>:${place}: ${message}`);
    assert.equal(status, 1);
  });
}

const SAMPLE = randomFunction(1, RANDOM_MACHINES.aarch64, { size: 12 });

test("what is printed reads back as itself", async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const args = ["-run-pass=none", ...(seed % 2 ? ["-simplify-mir"] : [])];
    const once = await runLlc(randomFunction(seed, RANDOM_MACHINES.aarch64), args);
    assert.equal(once.status, 0, once.stderr);
    assert.equal((await runLlc(once.stdout, args)).stdout, once.stdout);
  }
});

test("a second result that prints without its type reads back", async () => {
  const once = await runLlc(functionOf("%0:_(s64) = COPY $x0; %1:_(s64), %2:_(s64) = G_UDIVREM %0, %0"));
  assert.match(once.stdout, /%2:_ = G_UDIVREM/);
  assert.equal((await runLlc(once.stdout)).stdout, once.stdout);
  const { stderr } = await runLlc(functionOf("%0:_(s64) = COPY $x0; %1:_(s64), %2:_ = G_UADDO %0, %0"));
  assert.match(stderr, /8:21: generic virtual registers must have a type/);
});

test("a number that is no sub-register index reads back", async () => {
  const { stdout } = await runLlc(functionOf("$x0 = INSERT_SUBREG $x0, $w1, 0"));
  assert.match(stdout, /%subreg\.0$/m);
  assert.equal((await runLlc(stdout)).stdout, stdout);
});

test("an instruction after the end of a document is not passed over", async () => {
  assert.match(
    (await runLlc(`${functionOf("$w0 = COPY $w1")}    %0:_(s32) = COPY $w1\n`)).stderr,
    /^error: <stdin>:10:5/,
  );
});

test("metadata is kept for the code that uses it, and not for a comment", async () => {
  const ir =
    "--- |\n  define void @f() { ret void }\n  !0 = !{}\n  !1 = distinct !DISubprogram()\n  !2 = !DILocation(scope: !1)\n";
  const once = await runLlc(`${ir}...\n${functionOf("$w0 = COPY $w1, debug-location !2", "# !0")}`);
  assert.match(once.stdout, /debug-location !0\n/);
  assert.doesNotMatch(once.stdout, /!\{\}/);
  assert.equal((await runLlc(once.stdout)).stdout, once.stdout);
});

test("an IR instruction may go on over several lines", async () => {
  const { stdout } = await runLlc("--- |\n  define i8 @g() {\n    ret i8\n      1\n  }\n");
  assert.match(stdout, /^ +ret i8 1$/m);
});

test("a tie follows an implicit definition that moves to the end", async () => {
  const { stdout } = await runLlc(functionOf("BUNDLE implicit-def $x0, 1, $x0(tied-def 0)"));
  assert.match(stdout, /BUNDLE 1, \$x0\(tied-def 2\), implicit-def \$x0/);
});

test("a memory operand's size and offset read back, or are refused", async () => {
  const storing = (access) => runLlc(functionOf(`STRWui $w1, $x0, 0 :: (store ${access})`));
  const once = await storing("65535");
  assert.match(once.stdout, /store \(s524280\)/);
  assert.equal((await runLlc(once.stdout)).stdout, once.stdout);
  assert.match((await storing(`(s32) into stack + ${2n ** 53n + 1n}`)).stderr, /must be below 2\^53/);
});

test("the way a file is saved does not matter", async () => {
  const { stdout } = await runLlc(SAMPLE);
  assert.match(stdout, /^body:/m);
  for (const saved of [SAMPLE.replaceAll("\n", "\r\n"), `\uFEFF${SAMPLE}`, SAMPLE.trimEnd()]) {
    assert.equal((await runLlc(saved)).stdout, stdout);
  }
  assert.match((await runLlc(SAMPLE.replaceAll("\n", "\r"))).stderr, /end in a bare CR/);
});

test("a file with a piece cut out is read, or refused with a place or a report", async () => {
  for (let at = 0; at < SAMPLE.length; at += 7) {
    const { status, stderr } = await runLlc(SAMPLE.slice(0, at) + SAMPLE.slice(at + 1 + (at % 11)));
    assert.match(stderr, status === 0 ? /^$/ : /^error: <stdin>:\d+:\d+: |Bad machine code/);
  }
});

test("integers of any width are exact", async () => {
  const { stdout } = await runLlc(functionOf(`%0:_(s200) = G_CONSTANT i200 ${2n ** 199n + 1n}`));
  assert.ok(stdout.includes(`G_CONSTANT i200 ${1n - 2n ** 199n}\n`));
});

test("numbered registers are numbered afresh, and named ones keep their names", async () => {
  const body = "%7:_(s64) = COPY $x0; %a:_(s64) = COPY $x0; %1:_(s64) = nsw G_ADD %7, %a; %b:_(s64) = nsw G_ADD %1, %7";
  const { stdout } = await runLlc(functionOf(body));
  assert.match(stdout, /%a:_\(s64\) = COPY \$x0\n +%2:_\(s64\) = nsw G_ADD %0, %a\n +%b:_\(s64\) = nsw G_ADD %2, %0\n/);
});

// biome-ignore format: a table
for (const [body, place, message] of [
  ["%0:_(s64) = COPY $x0; $x0 = COPY %0(s64); %1:_(s32) = COPY $w1; $x0 = COPY %1(s64)", "10:23", "inconsistent type for generic virtual register"],
  ["%0:_(s64) = COPY $x0; %1:gpr(s64) = COPY $x0; %1:_(s64) = COPY $x0", "9:8", "conflicting generic register banks"],
  ["%0:gpr64 = COPY $x0; %0 = COPY $x0; %1:_(s64) = COPY $x0; %1 = COPY $x0", "10:8", "generic virtual registers must have a type"],
  ["%0:gpr64 = COPY $x0; $x0 = COPY %0; $x0 = COPY %12", "9:16", "Cannot determine class/bank of virtual register 12 in function 'f'"],
  ["%0:gpr64 = COPY $x0; %4294967296:gpr64 = COPY $x0", "8:5", "expected 32-bit integer (too large)"],
]) {
  test(`a register that is named again: ${message}`, async () => {
    assert.equal((await runLlc(functionOf(body))).stderr.split("\n")[0], `error: <stdin>:${place}: ${message}`);
  });
}

test("the first function with a fault is the one that is reported", async () => {
  const named = (text, index) => text.replace("name: f", `name: f${index}`);
  const sound = functionOf("$w0 = COPY $w1");
  const faults = [
    [functionOf("%0:_(s32) = G_CONSTANT i64 1"), /inconsistent constant size/],
    [functionOf("G_ADDD"), /unknown machine instruction name/],
    [functionOf("", "legalised: true"), /unknown key/],
    [functionOf("", "stack: ["), /Could not find closing/],
  ];
  for (const [first, message] of faults) {
    for (const [second] of faults)
      assert.match((await runLlc([sound, first, second].map(named).join(""))).stderr, message);
  }
});

test("with no IR, a function can name itself and earlier ones, but no later one", async () => {
  const naming = (name, global) =>
    functionOf(`%0:_(p0) = G_GLOBAL_VALUE @${global}`).replace("name: f", `name: ${name}`);
  assert.equal((await runLlc(naming("f", "f") + naming("g", "f"))).status, 0);
  assert.match((await runLlc(naming("f", "g") + naming("g", "f"))).stderr, /:7:31: use of undefined global value '@g'/);
});
