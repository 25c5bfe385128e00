import assert from "node:assert/strict";
import { test } from "node:test";
import { check, statusOf, warningsOf } from "./filecheck.testkit.ts";

const REFUSALS: [checks: string, message: string, ...args: string[]][] = [
  ["nothing", "no check strings found with prefix 'CHECK:'"],
  ["CHECK:", "checks:1:7: error: found empty check string"],
  ["CHECK-NEXT: a", "found 'CHECK-NEXT' without previous 'CHECK: line"],
  ["CHECK_NEXT: a", "misspelled directive 'CHECK_NEXT:'"],
  ["CHECK-DAG-NOT: a", "unsupported -NOT combo"],
  ["CHECK-COUNT-0: a", "invalid count in -COUNT specification"],
  ["CHECK-LABEL: [[V:a]]", "with variable definition or use"],
  ["CHECK: {{(}}", "invalid regex: parentheses not balanced"],
  ["CHECK: [[#1*2]]", "unsupported operation '*'"],
  [
    "CHECK: [[V:a]]\nCHECK: [[#V]]\nCHECK: [[V:a]]",
    "checks:3:10: error: numeric variable with name 'V' already exists",
  ],
  ["CHECK: a", "must be unique among check and comment prefixes: 'RUN'", "--check-prefix=RUN"],
  [`CHECK: {{${"(".repeat(300)}a${")".repeat(300)}}}`, "checks:1:8: error: regex is nested more than 200 deep"],
  ["CHECK: {{(((a|b){255}){255}){255}.}}", "checks:1:8: error: regex has more than 200000 states"],
  [`CHECK: [[#${"1+".repeat(3000)}1]]`, "expression has more than 2000 operands"],
  ["CHECK: [[#mul(N,N)]]", "product has more than 1000000 bits", `-D#N=0x${"f".repeat(130_000)}`],
];

for (const [checks, message, ...args] of REFUSALS) {
  test(`refuses: ${message}`, async () => {
    const { status, stderr } = await check(checks, "a", args);
    assert.equal(status, 2);
    assert.ok(stderr.includes(message), stderr);
  });
}

test("a failure has LLVM's message and dump", async () => {
  const { stderr } = await check("CHECK: one\nCHECK-NEXT: two", "one\n\ntwo\n");
  assert.match(stderr, /^checks:2:13: error: CHECK-NEXT: is not on the line after the previous match\n/);
  assert.match(stderr, /\n +3: two \nnext:2 +!~~ +error: match on wrong line\n/);
});

test("a repeated pattern is blamed on its own line", async () => {
  const { stderr } = await check("CHECK: [[V:a]]\nCHECK: [[V]]\nCHECK-LABEL: f\n  CHECK: [[V]]", "aaf a", [
    "--enable-var-scope",
  ]);
  assert.match(stderr, /^checks:4:11: error: undefined variable: V\n/);
});

test("later mismatches are notes, and the lines between them are not blamed", async () => {
  const checks = "CHECK: a\nCHECK-NEXT: b 1\nCHECK-NEXT: c\nCHECK-NEXT: d 1\nCHECK-NEXT: e";
  const { stderr } = await check(checks, "a\nb 2\nc\nd 2\ne\n");
  assert.deepEqual(stderr.match(/^checks:\d+:\d+: \w+/gm), ["checks:2:13: error", "checks:4:13: note"]);
});

test("looking for later mismatches defines no variable, and passes no limit", async () => {
  const { stderr } = await check("CHECK: x\nCHECK: [[V:a]]\nCHECK-LABEL: f\nCHECK: [[V]]", "a f a");
  assert.match(stderr, /checks:4:10: error: undefined variable: V/);
  assert.equal(await statusOf("CHECK: x\nCHECK: [[#mul(N,N)]]", "a", [`-D#N=0x${"f".repeat(130_000)}`]), 1);
});

test("near misses of a directive draw a warning, which --strict makes an error", async () => {
  const slips = {
    "CHECK-NXT: b": "CHECK-NEXT",
    "CHECK NEXT: b": "CHECK-NEXT",
    "CHECK-NOT boils": "CHECK-NOT",
    "CHECK-NEXT : b": "CHECK-NEXT",
    "CHECK-next: b": "CHECK-NEXT",
    "CHECKNOT: b": "CHECK-NOT",
    "CHECK-CONUT-2: b": "CHECK-COUNT-2",
    "CHECK{LITERL}: b": "CHECK{LITERAL}",
    "CHECK; b": "CHECK",
    ...Object.fromEntries(
      ["CEHCK", "HCECK", "HECK", "CECK", "CXECK", "CCHECK", "CHEKC", "check"].map((word) => [`${word}: b`, "CHECK"]),
    ),
  };
  for (const [line, meant] of Object.entries(slips)) {
    const message = `this line is not a directive, so it checks nothing; did you mean '${meant}:'?`;
    assert.deepEqual(await warningsOf(`; CHECK: a\n; ${line}\ncode\n`), [`2: ${message}`], line);
    assert.deepEqual(await warningsOf(`code\r\n; ${line}\r\n; CHECK: a`), [`2: ${message}`], line);
    assert.equal(await statusOf(`; CHECK: a\n; ${line}`, "a", ["--strict"]), 2);
  }
});

test("remarks, code and the prefixes of other runs draw none", async () => {
  const innocent = [
    "; CHECK-NEXT is what the line below needs",
    "; Check that this works: it should",
    "; COM: CHECK-NXT: b",
    "; FIXME: CHECK-NXT: b",
    "; RUN: FileCheck --check-prefix=CHECK-NET\n; CHECK-NET: b",
    "; CHECK2: b",
    "; XCHECK-NEXT: b",
    "; XHECK: b",
    "check:",
    'puts("CHECK-NXT: b");',
  ];
  for (const line of innocent) assert.deepEqual(await warningsOf(`; CHECK: a\n${line}\n`), [], line);
  for (const [prefix, other] of [
    ["NONE", "NOTE"],
    ["TOD0", "TODO"],
    ["FIXED", "FIXME"],
    ["FLXME", "FIXME"],
    ["GFX8", "GFX9"],
  ]) {
    assert.deepEqual(await warningsOf(`# ${other}: b\n# ${prefix}: a`, [`--check-prefix=${prefix}`]), [], other);
  }
});

test("a Perl class is a letter, with a warning on each line that has it", async () => {
  const message = "in a POSIX regex '\\d' matches only the letter d; did you mean [0-9]?";
  assert.deepEqual(await warningsOf("CHECK: {{\\d}}\nCHECK: {{\\d}}"), [`1: ${message}`, `2: ${message}`]);
  assert.deepEqual([await statusOf("CHECK: {{\\d}}", "d"), await statusOf("CHECK: {{\\d}}", "1")], [0, 1]);
});

test("a tenth back-reference works, with a warning that LLVM refuses it", async () => {
  const checks = `CHECK: ${"ABCDEFGHIJ".replace(/./g, "[[$&:.]]")} [[J]]`;
  assert.deepEqual([await statusOf(checks, "abcdefghij j"), await statusOf(checks, "abcdefghij i")], [0, 1]);
  assert.match((await warningsOf(checks))[0], /^1: LLVM 21's FileCheck would refuse this line/);
});
